//! Which sources are TypeScript.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Plain,
    TypeScript,
    /// A `.d.ts` file, in which nothing runs.
    Declarations,
}

impl Dialect {
    /// By the extension of a path or a URL, in any letter case.
    pub fn of_name(name: &str) -> Self {
        // In the name of a folder, `?` and `#` are ordinary characters.
        let file = if name.contains("://") { 0 } else { name.rfind('/').unwrap_or(0) };
        let end = name[file..].find(['?', '#']).map_or(name.len(), |query| file + query);
        Self::of_path(&name[..end]).or(Self::of_path(name)).unwrap_or(Dialect::Plain)
    }

    fn of_path(path: &str) -> Option<Self> {
        let (stem, extension) = path.rsplit_once('.')?;
        let is_typed =
            ["ts", "mts", "cts", "tsx"].iter().any(|it| extension.eq_ignore_ascii_case(it));
        let declares = stem.ends_with(".d") || stem.ends_with(".D");
        is_typed.then_some(if declares { Dialect::Declarations } else { Dialect::TypeScript })
    }
}

#[cfg(test)]
mod tests {
    use super::Dialect::{self, *};

    #[test]
    fn the_extension_decides() {
        for (name, dialect) in [
            ("a#1.ts", TypeScript),
            ("C#/A.MTS", TypeScript),
            ("a.cts?v=1.js#top", TypeScript),
            ("https://host/a.ts?from=/b", TypeScript),
            ("a.d.ts", Declarations),
            ("a.ts#1/b.js", Plain),
            ("charts", Plain),
        ] {
            assert_eq!(Dialect::of_name(name), dialect, "{name}");
        }
    }
}
