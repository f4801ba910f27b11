//! The results of a book's tests, as markup.

use maud::{Markup, html};

use super::{
    Engine, Failure,
    markup::{list, mistake, place_button},
};
use crate::{Error, ErrorKind, TestResult, app::commands::Units, target::has_errors, web::sheet::formulas};

/// How many failures of one test, and how many errors of one failure, are shown.
const MOST_SHOWN: usize = 10;

impl Engine {
    /// The markup; nothing if there is no test.
    pub(super) fn test_results(&mut self, units: Units) -> Result<Option<String>, Failure> {
        let (results, diagnostics) = self.run_tests(&units);
        if has_errors(&diagnostics) {
            return Err(Error::new(ErrorKind::Invalid, diagnostics).into());
        }
        let (passed, failed): (Vec<_>, Vec<_>) = results.iter().partition(|result| result.failures.is_empty());
        let markup = html! {
            h3.good[failed.is_empty()].bad[!failed.is_empty()] { (passed.len()) " passed, " (failed.len()) " failed" }
            (list(&failed, |result| failure(result)))
            (list(&passed, |result| html! { span { b.good { "✓ " } (result.title) } (place_button(&result.place)) }))
        };
        Ok((!results.is_empty()).then(|| markup.into_string()))
    }
}

fn failure(result: &TestResult) -> Markup {
    html! {
        b.bad { "✗ " (result.title) }
        @for failure in result.failures.iter().take(MOST_SHOWN) {
            div.failure {
                @for diagnostic in failure.diagnostics.iter().take(MOST_SHOWN) { (mistake(diagnostic)) }
                @if let Some(explained) = &failure.explanation { (formulas(explained)) }
            }
        }
    }
}
