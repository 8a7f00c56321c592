//! Each feature on small projects, and all of them on damaged shaders.

mod completion;
mod damage;
mod diagnostics;
mod fixture;
mod hover;
mod navigation;
mod presentation;
mod rename;
mod store;
