//! The list inside a `URLSearchParams`, and its text:
//! <https://url.spec.whatwg.org/#application/x-www-form-urlencoded>

use super::limits;
use crate::heap::{Charge, Payload, Shown};
use crate::runtime::{Result, Runtime};
use url::form_urlencoded;

/// The most pairs in a list. One pass over it then takes a few milliseconds.
const MAX_PAIRS: usize = 1 << 18;
/// What the allocator adds to each string.
const STRING_OVERHEAD: usize = 16;

pub type Pair = (Box<str>, Box<str>);

#[derive(Clone, Default)]
pub struct Pairs {
    list: Vec<Pair>,
    text_bytes: usize,
    /// Whether the URL that owns it has yet to hear of a change.
    pub has_changed: bool,
}

impl Payload for Pairs {
    const NAME: &'static str = "URLSearchParams";

    fn owned_bytes(&self) -> usize {
        self.list.capacity() * size_of::<Pair>()
            + self.list.len() * 2 * STRING_OVERHEAD
            + self.text_bytes
    }

    fn shown(&self) -> Shown<'_> {
        Shown::Pairs(&self.list)
    }
}

fn size((name, value): &Pair) -> usize {
    name.len() + value.len()
}

impl Pairs {
    pub fn parse(rt: &mut Runtime, query: &str) -> Result<Pairs> {
        let (mut pairs, charge) = (Pairs::default(), Charge::default());
        for piece in query.split('&') {
            limits::pay(rt, piece.len())?;
            for (name, value) in form_urlencoded::parse(piece.as_bytes()) {
                pairs.push_counted(rt, &charge, (name.into(), value.into()))?;
            }
        }
        Ok(pairs)
    }

    pub fn list(&self) -> &[Pair] {
        &self.list
    }

    /// Pays for one pass that compares each name with `name`.
    pub fn pay_for_search(&self, rt: &mut Runtime, name: &str) -> Result<()> {
        rt.spend(self.list.len() / 4 + self.text_bytes.min(self.list.len() * name.len()) / 64)
    }

    /// Checks the limits before a [`push`](Self::push).
    pub fn make_room(&self, rt: &mut Runtime, pair: &Pair) -> Result<()> {
        if self.list.len() >= MAX_PAIRS {
            return Err(rt.range_error(format_args!("A query holds at most {MAX_PAIRS} pairs")));
        }
        limits::require_length(rt, self.text_bytes + size(pair))?;
        let is_full = self.list.len() == self.list.capacity();
        rt.reserve(size(pair) + if is_full { 2 * size_of_val(&self.list[..]) } else { 0 })
    }

    pub fn push(&mut self, pair: Pair) {
        self.text_bytes += size(&pair);
        self.list.push(pair);
    }

    /// Adds to a list that is in no object yet, whose bytes `charge` counts meanwhile.
    pub fn push_counted(&mut self, rt: &mut Runtime, charge: &Charge, pair: Pair) -> Result<()> {
        self.make_room(rt, &pair)?;
        self.push(pair);
        rt.enter(|cx| charge.set(&cx.meter, self.owned_bytes()));
        Ok(())
    }

    pub fn retain(&mut self, keeps: impl FnMut(&mut Pair) -> bool) {
        self.list.retain_mut(keeps);
        self.list.shrink_to(4 * self.list.len());
        self.text_bytes = self.list.iter().map(size).sum();
    }

    /// Gives the first pair of this name the value, and drops the others.
    pub fn set(&mut self, (name, value): Pair) {
        let mut value = Some(value);
        self.retain(|pair| pair.0 != name || value.take().map(|value| pair.1 = value).is_some());
        if let Some(value) = value {
            self.push((name, value));
        }
    }

    pub fn pay_for_sort(&self, rt: &mut Runtime) -> Result<()> {
        let rounds = self.list.len().max(1).ilog2() as usize;
        rt.spend(rounds * (self.list.len() + self.text_bytes / 16))?;
        rt.reserve(size_of_val(&self.list[..]))
    }

    /// By UTF-16 units, as a script compares strings. Equal names keep their order.
    pub fn sort(&mut self) {
        self.list.sort_by(|(a, _), (b, _)| a.encode_utf16().cmp(b.encode_utf16()));
    }

    pub fn serialize(&self, rt: &mut Runtime) -> Result<String> {
        limits::pay(rt, self.text_bytes + 2 * self.list.len())?;
        Ok(form_urlencoded::Serializer::new(String::new()).extend_pairs(&self.list).finish())
    }
}
