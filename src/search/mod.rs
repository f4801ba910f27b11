//! Finds legal characters: any, the best for a goal, or many to test a book with.
//!
//! A search works on a [`draft::Draft`], a character's lines as data, and asks the judge after each change. Only its
//! result is written as text, and that is judged again. It counts its work and never looks at a clock, and its jobs
//! have seeds of their own, so a seed gives the same result on any machine and any number of cores.

mod aims;
mod budgets;
mod build;
mod climbing;
mod cores;
mod draft;
mod exhaustive;
mod explore;
mod filling;
mod gaps;
mod inputs;
mod judging;
mod lists;
mod obstacles;
mod placing;
mod polishing;
mod prospects;
mod pushing;
mod random;
mod reads;
mod repair;
mod scores;
mod singles;
mod space;
mod strategy;
mod taste;
mod values;

pub(crate) use aims::Goal;
pub(crate) use build::{Built, Remark, Wishes, best_at_random, build};
pub(crate) use explore::{Exploration, Extreme, LevelRange, NeverTaken, NumberRange, Playtest, Trouble, explore};
