//! Interned names and string literals, so that a tree compares and hashes them as integers.

use crate::text::{Text, Units};
use foldhash::fast::RandomState;
use hashbrown::HashTable;
use std::hash::BuildHasher;
use std::sync::LazyLock;

/// A text in an [`Atoms`] table. Within one table, equal texts have equal atoms.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Atom(u32);

/// Declares the atoms that every table starts with.
macro_rules! known_atoms {
    ($($name:ident $text:literal)*) => {
        #[expect(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Known { $($name),* }

        impl Atom {
            $(pub const $name: Atom = Atom(Known::$name as u32);)*
        }

        const KNOWN: &[&str] = &[$($text),*];
    };
}

known_atoms! {
    // Reserved in all JavaScript: `BREAK..=WITH`.
    BREAK "break" CASE "case" CATCH "catch" CLASS "class" CONST "const" CONTINUE "continue"
    DEBUGGER "debugger" DEFAULT "default" DELETE "delete" DO "do" ELSE "else" ENUM "enum"
    EXPORT "export" EXTENDS "extends" FALSE "false" FINALLY "finally" FOR "for"
    FUNCTION "function" IF "if" IMPORT "import" IN "in" INSTANCEOF "instanceof" NEW "new"
    NULL "null" RETURN "return" SUPER "super" SWITCH "switch" THIS "this" THROW "throw"
    TRUE "true" TRY "try" TYPEOF "typeof" VAR "var" VOID "void" WHILE "while" WITH "with"
    // Reserved in strict code: `IMPLEMENTS..=YIELD`.
    IMPLEMENTS "implements" INTERFACE "interface" LET "let" PACKAGE "package" PRIVATE "private"
    PROTECTED "protected" PUBLIC "public" STATIC "static" YIELD "yield"
    // Restricted in some places: `AWAIT..=EVAL`.
    AWAIT "await" ARGUMENTS "arguments" EVAL "eval"
    AS "as" ASYNC "async" FROM "from" GET "get" META "meta" OF "of" SET "set" TARGET "target"
    USING "using"
    EMPTY "" ANONYMOUS "anonymous" CONSTRUCTOR "constructor" PRIVATE_CONSTRUCTOR "#constructor"
    PROTO "__proto__" PROTOTYPE "prototype" UNDEFINED "undefined"
    EXPORTS "exports" REQUIRE "require" MODULE "module" FILENAME "__filename" DIRNAME "__dirname"
}

impl Atom {
    /// The variables of a CommonJS module, in the order of its parameters. Their numbers are consecutive.
    pub const COMMONJS: [Atom; 5] =
        [Atom::EXPORTS, Atom::REQUIRE, Atom::MODULE, Atom::FILENAME, Atom::DIRNAME];

    /// A dense number below [`Atoms::count`], for side tables.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Where an atom's units lie in the buffers of its table.
#[derive(Clone, Copy)]
struct Entry {
    hash: u64,
    start: u32,
    length: u32,
    is_wide: bool,
}

/// The texts of one compilation.
pub struct Atoms {
    entries: Vec<Entry>,
    latin1: Vec<u8>,
    wide: Vec<u16>,
    lookup: HashTable<Atom>,
    hasher: RandomState,
}

impl Atoms {
    /// Copying the known atoms is several times as quick as interning them, which a short `eval` feels.
    pub fn new() -> Self {
        static FIRST: LazyLock<Atoms> = LazyLock::new(|| {
            let mut atoms =
                Atoms::with_table(HashTable::with_capacity(112), RandomState::default());
            KNOWN.iter().for_each(|text| _ = atoms.intern(Units::ascii(text)));
            atoms
        });
        let mut atoms = Atoms::with_table(FIRST.lookup.clone(), FIRST.hasher.clone());
        atoms.entries.extend_from_slice(&FIRST.entries);
        atoms.latin1.extend_from_slice(&FIRST.latin1);
        atoms
    }

    fn with_table(lookup: HashTable<Atom>, hasher: RandomState) -> Self {
        let (entries, latin1) = (Vec::with_capacity(lookup.capacity()), Vec::with_capacity(1024));
        Atoms { entries, latin1, wide: Vec::new(), lookup, hasher }
    }

    #[inline]
    pub fn intern(&mut self, units: Units<'_>) -> Atom {
        let hash = self.hasher.hash_one(units);
        match self.lookup.find(hash, |&atom| self.get(atom) == units) {
            Some(&atom) => atom,
            None => self.add(units, hash),
        }
    }

    pub fn intern_str(&mut self, text: &str) -> Atom {
        if text.is_ascii() {
            return self.intern(Units::ascii(text));
        }
        self.intern(Text::from(text).units())
    }

    /// The text of `atom`, as Latin-1 whenever it fits.
    #[inline]
    pub fn get(&self, atom: Atom) -> Units<'_> {
        let Entry { start, length, is_wide, .. } = self.entries[atom.index()];
        let range = start as usize..start as usize + length as usize;
        if is_wide { Units::Wide(&self.wide[range]) } else { Units::Latin1(&self.latin1[range]) }
    }

    pub fn count(&self) -> usize {
        self.entries.len()
    }

    fn add(&mut self, units: Units<'_>, hash: u64) -> Atom {
        let is_wide = !units.fits_latin1();
        let start = if is_wide { self.wide.len() } else { self.latin1.len() };
        match units {
            Units::Latin1(bytes) => self.latin1.extend_from_slice(bytes),
            Units::Wide(wide) if is_wide => self.wide.extend_from_slice(wide),
            Units::Wide(wide) => self.latin1.extend(wide.iter().map(|&unit| unit as u8)),
        }
        let atom = Atom(self.entries.len() as u32);
        self.entries.push(Entry { hash, start: start as u32, length: units.len() as u32, is_wide });
        self.lookup.insert_unique(hash, atom, |atom| self.entries[atom.index()].hash);
        atom
    }
}

impl Default for Atoms {
    fn default() -> Self {
        Atoms::new()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equal_text_is_one_atom_in_either_width() {
        let mut atoms = Atoms::new();
        assert_eq!(atoms.count(), KNOWN.len());
        assert_eq!(atoms.intern_str("__proto__"), Atom::PROTO);
        let narrow = atoms.intern(Units::Wide(&[0xE9]));
        assert_eq!(atoms.intern_str("é"), narrow);
        assert!(matches!(atoms.get(narrow), Units::Latin1([0xE9])));
        let wide = atoms.intern_str("λ");
        assert_eq!(atoms.get(wide), Units::Wide(&[0x3BB]));
    }
}
