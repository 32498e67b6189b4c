//! Makes the command line's options from the table of settings, and gathers their values.

use std::marker::PhantomData;
use std::path::PathBuf;

use clap::{Arg, ArgAction, ArgMatches, Command, FromArgMatches, value_parser};

use crate::setting::Group;
use crate::{Request, Result, Setting, Takes, Template, Value};

/// A command that takes some of the settings of a request.
pub trait TakesSettings {
    /// Gives those settings as options, in the order of its help.
    fn options() -> Vec<Arg>;
}

/// The settings that were given to the command `C`.
pub struct GivenSettings<C> {
    pub template: Template,
    command: PhantomData<C>,
}

impl<C> GivenSettings<C> {
    pub fn request(&self) -> Result<Request> {
        self.template.to_request()
    }
}

/// Makes the option of a setting, with its usual help.
pub fn of(setting: Setting) -> Arg {
    let option = Arg::new(setting.name()).help(setting.help());
    let option = match setting.takes() {
        Takes::Switch => option.action(ArgAction::SetTrue),
        Takes::SwitchOr(word) => option.value_name(word).num_args(0..=1).require_equals(true),
        Takes::One(value) => option.value_name(value),
        Takes::Folder(value) => option
            .value_name(value)
            .value_parser(value_parser!(PathBuf)),
        Takes::Many(value) => option.value_name(value).action(ArgAction::Append),
    };
    match setting {
        Setting::Board => option.required(true).help_heading(None),
        _ => option
            .long(setting.name())
            .help_heading(heading(setting.group())),
    }
}

/// Makes the options of all the settings in these groups.
pub fn of_groups(groups: &[Group]) -> Vec<Arg> {
    let settings = Setting::ALL.iter().copied();
    settings
        .filter(|it| groups.contains(&it.group()))
        .map(of)
        .collect()
}

/// Makes the options that `count` and `sweep` take, which are all those of a request.
pub fn of_count() -> Vec<Arg> {
    use Group::{Board, Limits, Method, Questions, Rules, Tiles};
    of_groups(&[Tiles, Board, Rules, Questions, Method, Limits])
}

/// Makes the options that `show` and `solve` take.
pub fn of_tilings() -> Vec<Arg> {
    let choices = [
        (
            Setting::Distinct,
            "Just one of the tilings that turns, flips and shifts make of each other; \
             --distinct=turns takes no flips",
        ),
        (Setting::Symmetric, Setting::Symmetric.help()),
        (Setting::Fewest, "Only those with the fewest tiles"),
        (Setting::Most, "Only those with the most"),
        (
            Setting::By,
            "With --fewest or --most: count only the copies of this tile or family; if it repeats, the later breaks ties",
        ),
    ];
    let mut options = of_groups(&[Group::Tiles, Group::Board, Group::Rules]);
    options.extend(choices.map(|(setting, help)| of(setting).help(help).help_heading("Tilings")));
    options.extend(of_groups(&[Group::Limits]));
    options
}

fn heading(group: Group) -> Option<&'static str> {
    match group {
        Group::Tiles => Some("Tiles (these add up; :N or :A..B after an entry limits its supply)"),
        Group::Board => Some("Board"),
        Group::Rules => Some("Rules"),
        Group::Questions => Some("Questions"),
        Group::Method => Some("Method"),
        Group::Limits => Some("Limits"),
        Group::Other => None,
    }
}

impl<C: TakesSettings> clap::Args for GivenSettings<C> {
    fn augment_args(command: Command) -> Command {
        command.args(C::options())
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<C: TakesSettings> FromArgMatches for GivenSettings<C> {
    fn from_arg_matches(matches: &ArgMatches) -> std::result::Result<Self, clap::Error> {
        let mut template = Template::default();
        for option in C::options() {
            let name = option.get_id().as_str();
            let setting = Setting::named(name).expect("each option is made from a setting");
            for value in values_of(setting, matches) {
                template.add(setting, value);
            }
        }
        Ok(Self {
            template,
            command: PhantomData,
        })
    }

    fn update_from_arg_matches(
        &mut self,
        matches: &ArgMatches,
    ) -> std::result::Result<(), clap::Error> {
        *self = Self::from_arg_matches(matches)?;
        Ok(())
    }
}

fn values_of(setting: Setting, matches: &ArgMatches) -> Vec<Value> {
    let name = setting.name();
    match setting.takes() {
        Takes::Switch => Vec::from_iter(matches.get_flag(name).then_some(Value::Switch(true))),
        Takes::SwitchOr(_) => match matches.get_one(name).cloned() {
            Some(word) => vec![Value::Text(word)],
            None => Vec::from_iter(matches.contains_id(name).then_some(Value::Switch(true))),
        },
        Takes::Folder(_) => Vec::from_iter(matches.get_one(name).cloned().map(Value::Path)),
        Takes::One(_) | Takes::Many(_) => {
            let texts = matches.get_many(name).into_iter().flatten();
            texts.cloned().map(Value::Text).collect()
        }
    }
}
