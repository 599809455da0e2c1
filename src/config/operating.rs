use clap::{ArgAction, Args, builder::BoolishValueParser, value_parser};
use services::home::Nightly;

#[derive(Args)]
#[command(next_help_heading = "Backups and upgrades")]
pub struct Operating {
    /// How many nightly backups to keep in the data folder. 0 takes none
    #[arg(long, env = "CREWROOM_KEEP_BACKUPS", value_name = "N", default_value_t = 7)]
    keep_backups: usize,

    /// The hour of the nightly backup, in UTC
    #[arg(long, env = "CREWROOM_BACKUP_HOUR", value_name = "HOUR", default_value_t = 3)]
    #[arg(value_parser = value_parser!(u8).range(..24))]
    backup_hour: u8,

    /// Whether to migrate the database at start, or wait for `crewroom migrate apply`: on or off
    #[arg(long, env = "CREWROOM_AUTO_MIGRATE", value_name = "ON|OFF", default_value = "on")]
    #[arg(action = ArgAction::Set, value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    pub auto_migrate: bool,
}

impl Operating {
    pub fn nightly(&self) -> Nightly {
        Nightly { hour: self.backup_hour, keep: self.keep_backups }
    }
}
