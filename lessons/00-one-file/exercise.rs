//! Lesson 0: an agent in one file. README.md, beside this file, has the stages.
//!
//! Run it:    cargo lesson run 0 "Hello"
//! Check it:  cargo lesson check 0
//! Or check it each time that you save:  cargo lesson watch 0

// Keep the `pub`: it lets the course start your `main`.
pub fn main() {
    println!("This is lessons/00-one-file/exercise.rs. It is empty, and you will fill it.");
}
