//! Sets of types: what the interpreter saw at a site, and what the compiler has proved of a value.

use crate::heap::{TAG_SHIFT, Value};
use std::ops::{BitAnd, BitOr, BitOrAssign, Sub};

/// One bit for each way in which a [`Value`] can be stored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Types(u16);

impl Types {
    pub const NONE: Types = Types(0);
    // These six have the order of their tags.
    pub const INT: Types = Types(1);
    pub const OBJECT: Types = Types(1 << 1);
    pub const STRING: Types = Types(1 << 2);
    pub const SYMBOL: Types = Types(1 << 3);
    pub const BIGINT: Types = Types(1 << 4);
    /// A cell, or another heap type that scripts never see.
    pub const INTERNAL: Types = Types(3 << 5);
    pub const DOUBLE: Types = Types(1 << 7);
    // These have the order of their values.
    pub const UNDEFINED: Types = Types(1 << 8);
    pub const NULL: Types = Types(1 << 9);
    pub const FALSE: Types = Types(1 << 10);
    pub const TRUE: Types = Types(1 << 11);
    pub const HOLE: Types = Types(1 << 12);

    pub const ANY: Types = Types((1 << 13) - 1);
    pub const BOOL: Types = Types::FALSE.with(Types::TRUE);
    pub const NULLISH: Types = Types::UNDEFINED.with(Types::NULL);
    pub const NUMBER: Types = Types::INT.with(Types::DOUBLE);
    pub const SPECIAL: Types = Types::NULLISH.with(Types::BOOL).with(Types::HOLE);
    /// All that lies below the tag of a string, and so is told by one comparison.
    pub const SIMPLE: Types = Types::INT.with(Types::SPECIAL).with(Types::OBJECT);
    /// What is strictly equal to nothing but its own bits.
    pub const IDENTITY: Types = Types::SPECIAL.with(Types::OBJECT).with(Types::SYMBOL);
    pub const POINTER: Types = Types(0b111_1110);
    /// All that a script can hold.
    pub const VALUE: Types = Types(Types::ANY.0 & !Types::HOLE.0 & !Types::INTERNAL.0);

    pub fn of(value: Value<'_>) -> Types {
        match (value.bits() >> TAG_SHIFT, value.as_int()) {
            (0, None) => Types(Types::UNDEFINED.0 << (value.bits() - Value::UNDEFINED.bits())),
            (tag, _) => Types(1 << tag.min(7)),
        }
    }

    pub const fn with(self, other: Types) -> Types {
        Types(self.0 | other.0)
    }

    /// Whether it is not empty, and has nothing outside `other`.
    pub fn is_within(self, other: Types) -> bool {
        self != Types::NONE && self - other == Types::NONE
    }

    pub fn meets(self, other: Types) -> bool {
        self & other != Types::NONE
    }

    /// The pointer tags among them.
    pub fn tags(self) -> impl Iterator<Item = u64> {
        (1..7).filter(move |tag| self.0 >> tag & 1 == 1)
    }

    /// The bits of those that are a single value.
    pub fn specials(self) -> impl Iterator<Item = u64> {
        let included = (0..5).filter(move |which| self.0 >> (8 + which) & 1 == 1);
        included.map(|which| Value::UNDEFINED.bits() + which)
    }
}

impl BitOr for Types {
    type Output = Types;

    fn bitor(self, other: Types) -> Types {
        self.with(other)
    }
}

impl BitOrAssign for Types {
    fn bitor_assign(&mut self, other: Types) {
        *self = *self | other;
    }
}

impl BitAnd for Types {
    type Output = Types;

    fn bitand(self, other: Types) -> Types {
        Types(self.0 & other.0)
    }
}

impl Sub for Types {
    type Output = Types;

    fn sub(self, other: Types) -> Types {
        Types(self.0 & !other.0)
    }
}
