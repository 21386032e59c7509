//! The options that choose the rules, made from the table of switches.

use clap::{Arg, ArgMatches, Command, FromArgMatches};

use crate::game::RuleOptions;
use crate::{Rules, Switch};

/// `--variant`, and an option for each [`Switch`].
#[derive(Clone, Copy, Debug)]
pub struct RuleArgs(pub RuleOptions);

fn option(name: &'static str, value_name: String, help: String) -> Arg {
    let check = move |text: &str| {
        RuleOptions::default()
            .set(name, text)
            .map(|()| text.to_owned())
    };
    (Arg::new(name).long(name).global(true).help_heading("Rules"))
        .value_name(value_name)
        .value_parser(check)
        .help(help)
}

impl clap::Args for RuleArgs {
    fn augment_args(command: Command) -> Command {
        let names: Vec<&str> = Rules::variants().map(|(name, _)| name).collect();
        let help = format!("The game: {} [default: nine]", names.join(", "));
        let switches = Switch::ALL.iter().map(|switch| {
            let settings: Vec<_> = switch
                .numbers()
                .map(|_| "N")
                .into_iter()
                .chain(switch.words())
                .collect();
            option(switch.name(), settings.join("|"), switch.help().into())
        });
        command
            .arg(option("variant", "NAME".into(), help))
            .args(switches)
    }

    fn augment_args_for_update(command: Command) -> Command {
        RuleArgs::augment_args(command)
    }
}

impl FromArgMatches for RuleArgs {
    fn from_arg_matches(matches: &ArgMatches) -> Result<RuleArgs, clap::Error> {
        let mut args = RuleArgs(RuleOptions::default());
        args.update_from_arg_matches(matches).map(|()| args)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        for name in RuleOptions::names() {
            if let Some(setting) = matches.get_one::<String>(name) {
                let refuse =
                    |error| clap::Error::raw(clap::error::ErrorKind::ValueValidation, error);
                self.0.set(name, setting).map_err(refuse)?;
            }
        }
        Ok(())
    }
}
