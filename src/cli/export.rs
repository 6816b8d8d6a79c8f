//! `c4grade export`.

use super::options::Common;
use super::{Exit, output};
use crate::author::{gradescope, kit};
use crate::class::term::Term;
use crate::class::{self, GradedClass, Refreshed};
use crate::exec::compile::StatedCompiler;
use crate::lms;
use crate::lms::export::feedback::{self, FeedbackFiles};
use crate::lms::export::gradebook::{self, ExportRequest};
use crate::lms::sheet::{Sheet, SheetKind};
use crate::report::{folder, style};
use crate::results::Results;
use crate::suite::Suite;
use crate::util::problem::refuse;
use crate::util::text;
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
    /// Fill in a copy of what Blackboard's "Work Offline" downloaded
    #[command(
        after_help = "Example:\n  c4grade export blackboard gradebook.xls --column \"Lab 5\" --out upload.xls"
    )]
    Blackboard(Gradebook),
    /// Fill in a copy of the grades that Brightspace exported
    #[command(
        after_help = "Example:\n  c4grade export brightspace grades.csv --column \"Lab 5\" --out upload.csv"
    )]
    Brightspace(Gradebook),
    /// Zip each student's report for Canvas's "Re-Upload Submissions"
    #[command(after_help = "Example:\n  c4grade export canvas-feedback --out feedback.zip")]
    CanvasFeedback(FeedbackZip),
    /// Zip each student's report for Moodle's "Upload multiple feedback files"
    #[command(after_help = "Example:\n  c4grade export moodle-feedback --out feedback.zip")]
    MoodleFeedback(FeedbackZip),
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
        /// The task [default: the whole lab, else replay or the only one]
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
pub struct FeedbackZip {
    #[command(flatten)]
    from: Reports,
    /// The zip to write
    #[arg(long, default_value = "feedback.zip", value_name = "FILE")]
    out: PathBuf,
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
    /// The folder that `grade` wrote [default: reports; beside course.toml, each assignment's]
    #[arg(long, value_name = "DIR")]
    results: Option<PathBuf>,
    /// The task whose scores to use; give it twice to add two up [default: a lab's total, or the only one]
    #[arg(long, value_name = "T")]
    task: Vec<String>,
    /// The column to fill, or some words of its heading [default: the only one]
    #[arg(long, value_name = "NAME")]
    column: Option<String>,
    /// Give 0 to students who handed in nothing, even where their work may be elsewhere
    #[arg(long)]
    zero_missing: bool,
    /// The copy to write [default: stdout]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

impl Export {
    pub fn run(self, common: &Common) -> Result<Exit> {
        match self {
            Export::Canvas(gradebook) => gradebook.fill(SheetKind::Canvas)?,
            Export::Moodle(gradebook) => gradebook.fill(SheetKind::Moodle)?,
            Export::Blackboard(gradebook) => gradebook.fill(SheetKind::Blackboard)?,
            Export::Brightspace(gradebook) => gradebook.fill(SheetKind::Brightspace)?,
            Export::CanvasFeedback(zip) => zip.write(feedback::for_canvas)?,
            Export::MoodleFeedback(zip) => zip.write(feedback::for_moodle)?,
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
                let suites = common.plain_course()?.assignment_suites(task.as_deref())?;
                let mut faults = suites.iter().flat_map(Suite::empty_groups);
                let published = || suites.iter().find_map(Suite::published_hidden_in_words);
                if let Some(fault) = faults.next().or_else(published) {
                    refuse!("{fault}");
                }
                let compiler =
                    common.named_compiler()?.and_then(|named| StatedCompiler::new(&named));
                gradescope::autograder(&suites, compiler, &marks.visibility)?.write_zip(&out)?;
                let tasks = text::listed(suites.iter().map(|suite| format!("`{}`", suite.name)), 5);
                output::say(format!(
                    "Wrote {} for {tasks} from {origin}. It holds the hidden cases.",
                    out.display()
                ));
            }
            Export::GradescopeResults { from, marks } => {
                let graded = GradedClass::without_rubrics(&from.results, class::machine)?;
                let results = lms::export::gradescope::results(&graded, &marks.visibility)?;
                output::bytes(format!("{results:#}\n").as_bytes())?;
            }
        }
        Ok(Exit::Done)
    }
}

/// One assignment's scores, and the words of their column.
struct Source {
    reports: PathBuf,
    results: Results,
    column: Option<String>,
}

fn warned(current: Refreshed) -> Results {
    current.warnings().for_each(|words| output::remark(style::warning(&words)));
    current.results
}

impl FeedbackZip {
    fn write(self, collect: fn(&Results) -> Result<FeedbackFiles>) -> Result<()> {
        let FeedbackFiles { bundle, listed } =
            collect(&warned(GradedClass::current(&self.from.results, class::machine)?))?;
        if bundle.is_empty() {
            refuse!(
                "{}: no report is ready to be sent; settle the marks first.\n{}",
                self.from.results.display(),
                listed.paragraphs().join("\n")
            );
        }
        bundle.write_zip(&self.out)?;
        listed.paragraphs().iter().for_each(output::say);
        output::say(format!("Wrote {}", self.out.display()));
        Ok(())
    }
}

impl Gradebook {
    fn fill(self, kind: SheetKind) -> Result<()> {
        let sheet = Sheet::read(&self.sheet)?;
        let sources = self.sources(kind)?;
        let assignments = sources.iter().map(|own| {
            let (tasks, column) = (&self.task, own.column.as_deref());
            (&own.results, ExportRequest { kind, tasks, column, zeroes_missing: self.zero_missing })
        });
        let filled = gradebook::fill(&sheet, &Vec::from_iter(assignments))?;
        match &self.out {
            None => output::bytes(&filled.bytes)?,
            Some(out) => {
                filled.check_destination(out, &sheet)?;
                let kept = folder::write_upload(&sources[0].reports, out, &filled.bytes)?;
                kept.iter().for_each(|kept| output::remark(style::warning(&kept.to_string())));
            }
        }
        filled.remarks.iter().for_each(output::remark);
        Ok(())
    }

    fn sources(&self, kind: SheetKind) -> Result<Vec<Source>> {
        let Some(term) = Term::in_folder(Path::new(""))?.filter(|_| self.results.is_none()) else {
            let reports = self.results.clone().unwrap_or("reports".into());
            let results = warned(GradedClass::current(&reports, class::machine)?);
            return Ok(vec![Source { reports, results, column: self.column.clone() }]);
        };
        if kind == SheetKind::Moodle || self.column.is_some() || !self.task.is_empty() {
            refuse!(
                "this is for one assignment of those in course.toml; name its reports with --results"
            );
        }
        let mut sources = Vec::new();
        for (name, graded) in term.current(class::machine)? {
            match graded {
                Some((reports, own)) => sources.push(Source {
                    reports,
                    results: warned(own),
                    column: Some(name.into()),
                }),
                None => output::remark(format!(
                    "`{}` is not graded yet, so it is left out.",
                    text::one_line(name)
                )),
            }
        }
        if sources.is_empty() {
            refuse!(
                "course.toml: none of its assignments is graded; run `c4grade grade` in each folder first"
            );
        }
        Ok(sources)
    }
}
