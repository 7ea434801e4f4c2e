// Iterators pass over deleted entries, whichever of them another iterator has passed over before.
const map = new Map(Array.from({ length: 20 }, (_, i) => [i, i]));
const early = map.keys();
early.next();
for (const key of [1, 2, 3, 6, 7, 19]) map.delete(key);
print([...map.keys()].slice(0, 4)); // expect: [ 0, 4, 5, 8 ]
map.delete(4);
map.delete(5);
map.set(1, 1);
print([...early].join()); // expect: 8,9,10,11,12,13,14,15,16,17,18,1
