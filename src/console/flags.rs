//! The library's messages name settings as its API does. A user of the program knows them as flags.

const FLAG_OF_SETTING: [(&str, &str); 27] = [
    ("`Problem::modulus`", "--mod"),
    ("`Problem::distinct`", "--distinct"),
    ("`Problem::places`", "--place"),
    ("`Problem::wrap`", "--wrap"),
    ("`Problem::by`", "--by"),
    ("`Problem::fewest`", "--fewest"),
    ("`Problem::most`", "--most"),
    ("`Problem::sum`", "--sum"),
    ("`Problem::pack`", "--pack"),
    ("`Problem::rules`", "--rule"),
    ("`Problem::weights`", "--weight"),
    ("`Problem::count_shard`", "--shard"),
    ("`Options::memory`", "--memory"),
    ("`Options::verify`", "--verify"),
    ("`Options::checkpoint`", "--checkpoint"),
    ("`Options::scratch`", "--scratch"),
    ("`Engine::Split`", "--engine split"),
    ("`Engine::Search`", "--engine search"),
    ("`Engine::Backtrack`", "--engine backtrack"),
    ("`Engine::Recurrence`", "--engine recurrence"),
    ("`Engine::Determinant`", "--engine determinant"),
    ("`Wrap::Torus`", "--wrap torus"),
    ("`Shape::read_pieces`", "--pieces"),
    ("`TileSet::orient`", "--orient"),
    ("`lattice`", "--lattice"),
    ("`free`", "--free"),
    ("`threshold`", "--threshold"),
];

/// The message with each setting replaced by its flag.
pub fn with_flags(mut message: String) -> String {
    for (setting, flag) in FLAG_OF_SETTING {
        message = message.replace(setting, flag);
    }
    message
}

#[cfg(test)]
mod tests {
    use super::with_flags;

    #[test]
    fn every_setting_becomes_its_flag() {
        for (library, program) in [
            (
                "`Problem::count_shard` and `Problem::modulus` cannot be combined",
                "--shard and --mod cannot be combined",
            ),
            (
                "no `Problem::by`, `Problem::fewest`, `Problem::distinct` or `Problem::wrap`",
                "no --by, --fewest, --distinct or --wrap",
            ),
            (
                "`Options::memory`, `Options::verify`, `Options::checkpoint`",
                "--memory, --verify, --checkpoint",
            ),
            (
                "`Engine::Split`, `Engine::Backtrack`, `Engine::Recurrence`",
                "--engine split, --engine backtrack, --engine recurrence",
            ),
            ("`Wrap::Torus`, `Wrap::Torus`", "--wrap torus, --wrap torus"),
        ] {
            assert_eq!(with_flags(library.into()), program);
        }
    }

    #[test]
    fn a_word_is_a_setting_only_in_backticks() {
        assert_eq!(
            with_flags("name the free characters with `free`".into()),
            "name the free characters with --free"
        );
    }
}
