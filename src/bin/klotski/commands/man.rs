//! `man` and `completions`, which are made from the definition of the command line.

use std::io::{self, Write};

use clap::Command;
use clap_complete::Shell;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, roman};

use crate::destination::Destination;
use crate::ending::{ExitStatus, Outcome};

pub fn completions(mut klotski: Command, shell: Shell) -> Outcome {
    // Through a buffer, because the generator panics on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut klotski, "klotski", &mut script);
    Destination::stdout().write(|out| out.write_all(&script))?;
    Ok(ExitStatus::Finished)
}

/// Prints one page, with a section for each command.
pub fn page(klotski: Command) -> Outcome {
    let klotski = klotski.disable_help_subcommand(true);
    Destination::stdout().write(|out| {
        let man = Man::new(klotski.clone()).title("KLOTSKI").manual("User Commands");
        man.render_title(out)?;
        man.render_name_section(out)?;
        man.render_synopsis_section(out)?;
        Roff::new().control("SH", ["DESCRIPTION"]).to_writer(out)?;
        examples(out, &klotski)?;
        man.render_options_section(out)?;
        klotski.get_subcommands().try_for_each(|command| section(out, command))
    })?;
    Ok(ExitStatus::Finished)
}

fn section(out: &mut dyn Write, command: &Command) -> io::Result<()> {
    let name = format!("klotski {}", command.get_name());
    let mut command = command.clone().bin_name(&name).disable_help_flag(true);
    let about = command.get_about().map(ToString::to_string).unwrap_or_default();
    Roff::new()
        .control("SH", [name.to_uppercase().as_str()])
        .text([roman(about + ".")])
        .control("PP", [])
        .text([roman(command.render_usage().to_string())])
        .to_writer(out)?;
    examples(out, &command)?;
    let mut options = Vec::new();
    Man::new(command).render_options_section(&mut options)?;
    // Each group of options is a subsection here.
    out.write_all(String::from_utf8_lossy(&options).replace("\n.SH ", "\n.SS ").as_bytes())
}

fn examples(out: &mut dyn Write, command: &Command) -> io::Result<()> {
    let text = command.get_after_help().map(ToString::to_string).unwrap_or_default();
    Roff::new()
        .control("PP", [])
        .control("nf", [])
        .text([roman(text)])
        .control("fi", [])
        .to_writer(out)
}
