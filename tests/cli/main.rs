//! Runs the `c4grade` executable as its users do. One binary, so that it is linked once.
#![cfg(target_os = "linux")]

mod bad_input;
mod cache;
mod canvas_feedback;
mod causes;
mod check;
mod class;
mod confinement;
mod custom_task;
mod diagnosis;
mod docs;
mod downloads;
mod folders;
mod gradebooks;
mod gradescope;
mod import;
mod instructor;
mod interruption;
mod labs;
mod machine_faults;
mod marking;
mod observations;
mod pages;
mod policy;
mod programs;
mod provided;
mod regrades;
mod repairs;
mod several_files;
mod sources;
mod staff_pages;
mod stored_files;
mod suite;
mod support;
mod teams;
mod wide_cases;
