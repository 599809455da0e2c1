//! Runs one measurement against every server, and judges Crewroom's figures by their targets.

use anyhow::{Context, Result};

use crate::Settings;
use crate::report::{Table, median};
use crate::server::{Contender, Disk, Server};

/// Stands for a figure that a server cannot give.
pub const NONE: f64 = f64::NAN;

pub struct Figure {
    pub name: &'static str,
    pub decimals: usize,
    pub target: Target,
}

#[derive(Clone, Copy)]
pub enum Target {
    /// None: the ratio to y-sweet is only shown.
    Open,
    /// Crewroom's `/sync`, as a multiple of y-sweet.
    AtLeast(f64),
    AtMost(f64),
    /// Crewroom's `/sync`, as a multiple of the lowest of the peers.
    AtMostOfBest(f64),
    /// For Crewroom's `/hocuspocus`, the dialect that has acknowledgements.
    Zero,
}

/// A peer that fails is a finding, and is noted under the table. If Crewroom fails, the run does.
pub async fn hold<const N: usize>(
    settings: &Settings,
    title: impl Into<String>,
    disk: Disk,
    figures: [Figure; N],
    measure: impl AsyncFn(&mut Server) -> Result<[f64; N]>,
) -> Result<Table> {
    let mut samples = Contender::ALL.map(|_| Vec::new());
    let headings = ["Figure"].into_iter().chain(Contender::ALL.map(Contender::name));
    let mut table = Table::new(title, &Vec::from_iter(headings.chain(["Ratio", "Target"])));
    // Taking turns spreads any drift in the machine over all of the servers.
    for _ in 0..settings.runs {
        for (contender, samples) in Contender::ALL.into_iter().zip(&mut samples) {
            let is_wanted = settings.servers.is_empty() || settings.servers.contains(&contender);
            if !is_wanted || disk == Disk::Slow && !contender.stores() {
                continue;
            }
            let mut server = Server::start_on(disk, contender, settings).await?;
            match measure(&mut server).await.context(contender.name()) {
                Ok(sample) => samples.push(sample),
                Err(failure) if contender.is_crewroom() => return Err(failure),
                Err(failure) => table.note(format!("{failure:#}.")),
            }
        }
    }
    for (at, Figure { name, decimals, target }) in figures.into_iter().enumerate() {
        let medians = samples.each_ref().map(|own| match own.is_empty() {
            true => NONE,
            false => median(own.iter().map(|sample| sample[at])),
        });
        let cells = medians.map(|figure| shown(figure, decimals, ""));
        table.row([&[name.to_owned()][..], &cells, &target.judge(medians)].concat());
    }
    Ok(table)
}

impl Target {
    /// The ratio, and the target with its verdict.
    fn judge(
        self,
        [sync, acknowledged, hocuspocus, y_websocket, y_sweet]: [f64; 5],
    ) -> [String; 2] {
        let (ratio, of) = match self {
            Self::Zero => (NONE, ""),
            Self::AtMostOfBest(_) => {
                (sync / y_sweet.min(hocuspocus).min(y_websocket), "x the best")
            }
            _ => (sync / y_sweet, "x y-sweet"),
        };
        let (target, judged, met) = match self {
            Self::Open => return [shown(ratio, 2, of), String::new()],
            Self::AtLeast(least) => (format!("at least {least}x"), ratio, ratio >= least),
            Self::AtMost(most) | Self::AtMostOfBest(most) => {
                (format!("at most {most}x"), ratio, ratio <= most)
            }
            Self::Zero => ("none".into(), acknowledged, acknowledged == 0.0),
        };
        [shown(ratio, 2, of), format!("{target}: {}", verdict(judged, met))]
    }
}

pub fn verdict(figure: f64, met: bool) -> &'static str {
    match (figure.is_finite(), met) {
        (false, _) => "not measured",
        (true, true) => "met",
        (true, false) => "**missed**",
    }
}

fn shown(figure: f64, decimals: usize, unit: &str) -> String {
    if figure.is_finite() { format!("{figure:.decimals$}{unit}") } else { "-".into() }
}

#[cfg(test)]
mod tests {
    use super::{NONE, Target::*};

    #[test]
    fn a_target_is_judged_against_its_own_peer() {
        let figures = [3.0, 1.0, NONE, 5.0, 30.0];
        assert_eq!(AtMost(0.5).judge(figures), ["0.10x y-sweet", "at most 0.5x: met"]);
        assert_eq!(
            AtMostOfBest(0.5).judge(figures),
            ["0.60x the best", "at most 0.5x: **missed**"]
        );
        assert_eq!(Zero.judge(figures)[1], "none: **missed**");
        assert_eq!(AtLeast(2.0).judge([3.0, 1.0, 1.0, 1.0, NONE])[1], "at least 2x: not measured");
    }
}
