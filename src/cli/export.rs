//! `c4grade export`.

use super::options::Common;
use super::{Exit, output};
use crate::author::{gradescope, kit};
use crate::class::sheet::{Kind, Sheet};
use crate::class::{adjustments, gradebook, moodle_feedback, record};
use crate::report::{self, style};
use crate::results::Results;
use crate::util::files;
use crate::util::problem::refuse;
use crate::util::text::one_line;
use anyhow::Result;
use clap::{Args, Subcommand};
use std::path::{Path, PathBuf};

const VISIBILITIES: [&str; 4] = ["visible", "after_due_date", "after_published", "hidden"];

/// Fill in a gradebook, or pack the suite for students or for Gradescope
#[derive(Subcommand)]
#[command(after_help = "Example:\n  c4grade export canvas gradebook.csv --out upload.csv")]
pub enum Export {
    /// Fill in a copy of the gradebook that Canvas exported
    #[command(
        after_help = "Example:\n  c4grade export canvas gradebook.csv --column \"Lab 5\" --out upload.csv"
    )]
    Canvas(Gradebook),
    /// Fill in a copy of Moodle's grading worksheet
    #[command(after_help = "Example:\n  c4grade export moodle worksheet.csv --out upload.csv")]
    Moodle(Gradebook),
    /// Zip each student's report for Moodle's "Upload multiple feedback files"
    #[command(after_help = "Example:\n  c4grade export moodle-feedback --out feedback.zip")]
    MoodleFeedback {
        #[command(flatten)]
        from: Reports,
        /// The zip to write
        #[arg(long, default_value = "feedback.zip", value_name = "FILE")]
        out: PathBuf,
    },
    /// Write what students get: the handout, the public cases and the settings
    #[command(after_help = "Example:\n  c4grade export student-kit --task replay --out lab5.zip")]
    StudentKit {
        /// The task [default: all]
        #[arg(long, value_name = "T")]
        task: Option<String>,
        /// A new folder, or a .zip
        #[arg(long, default_value = "student-kit", value_name = "PATH")]
        out: PathBuf,
    },
    /// Write an autograder zip for Gradescope
    #[command(
        after_help = "Example:\n  c4grade export gradescope --task score --out autograder.zip"
    )]
    Gradescope {
        /// The task [default: replay, or the only one]
        #[arg(long, value_name = "T")]
        task: Option<String>,
        /// The zip to write
        #[arg(long, default_value = "autograder.zip", value_name = "FILE")]
        out: PathBuf,
        #[command(flatten)]
        marks: Visibility,
    },
    /// Print one student's result in Gradescope's format, as the autograder does
    #[command(after_help = "Example:\n  c4grade export gradescope-results > results.json")]
    GradescopeResults {
        #[command(flatten)]
        from: Reports,
        #[command(flatten)]
        marks: Visibility,
    },
}

#[derive(Args)]
pub struct Reports {
    /// The folder that `grade` wrote
    #[arg(long, default_value = "reports", value_name = "DIR")]
    results: PathBuf,
}

#[derive(Args)]
pub struct Visibility {
    /// When students see their marks; feedback on public cases shows at once
    #[arg(long, default_value = "after_published", value_parser = VISIBILITIES, value_name = "WHEN")]
    visibility: String,
}

#[derive(Args)]
pub struct Gradebook {
    /// The CSV file that the LMS gave you
    sheet: PathBuf,
    #[command(flatten)]
    from: Reports,
    /// The task whose scores to use; give it twice to add two up [default: the only one]
    #[arg(long, value_name = "T")]
    task: Vec<String>,
    /// The column to fill, or some words of its heading [default: the only one]
    #[arg(long, value_name = "NAME")]
    column: Option<String>,
    /// The copy to write [default: stdout]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

impl Export {
    pub fn run(self, common: &Common) -> Result<Exit> {
        match self {
            Export::Canvas(gradebook) => gradebook.fill(Kind::Canvas)?,
            Export::Moodle(gradebook) => gradebook.fill(Kind::Moodle)?,
            Export::MoodleFeedback { from, out } => {
                let (bundle, left_out) =
                    moodle_feedback::bundle(&Results::read(&from.results)?, &from.results)?;
                bundle.write_zip(&out)?;
                left_out.iter().for_each(|who| {
                    output::say(format!("Left out, having no participant number: {who}"))
                });
                output::say(format!("Wrote {}", out.display()));
            }
            Export::StudentKit { task, out } => {
                let machine = common.plain_machine()?;
                let suites = common.course(&machine)?.suites(task.as_deref())?;
                // A machine with no compiler can still pack a kit.
                let compiler = machine.compiler().ok().map(|compiler| compiler.version.as_str());
                kit::for_students(&suites, compiler)?.write(&out)?;
                output::say(format!(
                    "Wrote {} from {}. Hand it out with the c4grade executable.",
                    out.display(),
                    common.origin()?
                ));
            }
            Export::Gradescope { task, out, marks } => {
                let origin = common.origin()?;
                let suite = common.plain_course()?.suite(task.as_deref())?;
                if let Some(fault) = suite.empty_groups().first() {
                    refuse!("{fault}");
                }
                gradescope::autograder(&suite, &marks.visibility)?.write_zip(&out)?;
                output::say(format!(
                    "Wrote {} for `{}` from {origin}. It holds the hidden cases.",
                    out.display(),
                    suite.name
                ));
            }
            Export::GradescopeResults { from, marks } => {
                let results =
                    report::gradescope::results(&Results::read(&from.results)?, &marks.visibility)?;
                output::bytes(format!("{results:#}\n").as_bytes())?;
            }
        }
        Ok(Exit::Done)
    }
}

impl Gradebook {
    fn fill(self, kind: Kind) -> Result<()> {
        let (sheet, results) = (Sheet::read(&self.sheet)?, Results::read(&self.from.results)?);
        if sheet.kind != kind {
            let shape = if kind == Kind::Canvas {
                "the columns Student, ID and Section"
            } else {
                "`Participant <number>` under Identifier"
            };
            refuse!(
                "{}: it is not a sheet from {kind:?}, which has {shape}; use the file as it was downloaded",
                self.sheet.display()
            );
        }
        let graded: Vec<String> = results.tasks.iter().map(|record| record.task.clone()).collect();
        if self.task.is_empty() && graded.len() > 1
            || self.task.iter().any(|task| !graded.contains(task))
        {
            refuse!(
                "{}: it holds results for {}; choose with --task",
                self.from.results.display(),
                graded.join(" and ")
            );
        }
        let tasks = if self.task.is_empty() { &graded } else { &self.task };
        let filled = gradebook::fill(&sheet, &results, tasks, self.column.as_deref())?;
        match &self.out {
            None => output::bytes(&filled.bytes)?,
            Some(out) if out.canonicalize().ok() == self.sheet.canonicalize().ok() => {
                refuse!(
                    "{}: that is the downloaded sheet, which is kept as it is; choose another --out",
                    out.display()
                )
            }
            Some(out)
                if out.exists()
                    && !Sheet::read(out).is_ok_and(|old| old.has_columns_of(&sheet)) =>
            {
                refuse!(
                    "{}: it is not an earlier copy of this sheet, so it is kept; choose another --out",
                    out.display()
                )
            }
            Some(out) => {
                files::replace(out, &filled.bytes).map_err(|error| files::unwritable(out, error))?
            }
        }
        filled.remarks.iter().for_each(output::remark);
        for warning in doubts(&results, tasks) {
            output::remark(style::warning(&warning));
        }
        Ok(())
    }
}

/// Why these scores may not be the ones to upload.
fn doubts(results: &Results, tasks: &[String]) -> Vec<String> {
    let wrong_task = |task: &String| {
        record::wrong_task(results.rows().map(|(_, result)| result).filter(|r| r.task == *task))
    };
    let file = results.adjustments_file.as_deref().unwrap_or(adjustments::USUAL_FILE);
    let edited = adjustments::hash_of(Path::new(file))
        .filter(|now| Some(now) != results.adjustments_hash.as_ref())
        .map(|_| {
            format!(
                "{} has changed since these results were made; grade again first.",
                one_line(file)
            )
        });
    tasks.iter().filter_map(wrong_task).chain(edited).collect()
}
