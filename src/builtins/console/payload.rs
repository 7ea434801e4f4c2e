//! The objects of classes that say for themselves what is to be shown of them.

use super::inspect::Inspector;
use crate::heap::{AnyPayload, Shown};
use crate::runtime::{Handle, Result};
use std::sync::Arc;

impl Inspector<'_> {
    fn payload(&self, object: Handle) -> Option<Arc<dyn AnyPayload>> {
        self.rt.enter(|cx| cx.object(object).any_payload())
    }

    pub fn payload_text(&self, object: Handle) -> Option<String> {
        match self.payload(object)?.show() {
            #[cfg(feature = "intl")]
            Shown::Text(text) => Some(text),
            _ => None,
        }
    }

    pub fn has_payload_entries(&self, object: Handle) -> bool {
        self.payload(object).is_some_and(|payload| match payload.show() {
            Shown::Getters(names) => self.style.runs_script && !names.is_empty(),
            #[cfg(feature = "web")]
            Shown::Pairs(pairs) => !pairs.is_empty(),
            #[cfg(feature = "intl")]
            Shown::Text(_) => false,
        })
    }

    pub fn payload_entries(&mut self, object: Handle, level: isize) -> Result<Vec<String>> {
        let (payload, mut entries) = (self.payload(object), Vec::new());
        match payload.as_ref().filter(|_| self.has_payload_entries(object)).map(|it| it.show()) {
            Some(Shown::Getters(names)) => {
                for name in names.split(' ') {
                    let value = self.read(object, self.rt.key(name))?;
                    entries.push(format!("{name}: {}", self.child(value, level)?));
                }
            }
            #[cfg(feature = "web")]
            Some(Shown::Pairs(pairs)) => {
                for (name, value) in pairs.iter().take(self.style.items) {
                    let (name, value) = (self.rt.copy_str(name)?, self.rt.copy_str(value)?);
                    let (name, value) = (self.child(name, level)?, self.child(value, level)?);
                    entries.push(format!("{name} => {value}"));
                }
                entries.extend(super::collections::more(pairs.len() - entries.len()));
            }
            _ => {}
        }
        Ok(entries)
    }
}
