// The VM's locale holds wherever a script names none, or only unknown ones.
// flags: --locale sv-SE --time-zone Asia/Tokyo
print(new Date(0).toLocaleString(), (0.5).toLocaleString("tlh")); // expect: 1970-01-01 09:00:00 0,5
print("ä".localeCompare("z"), "ä".localeCompare("z"), "ä".localeCompare("z", "en")); // expect: 1 1 -1
print(new Intl.DurationFormat().format({ hours: 1, minutes: 5 })); // expect: 1 tim, 5 min
