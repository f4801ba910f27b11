//! Bar and line charts as SVG.

mod scale;

use itertools::Itertools;
use maud::{Markup, html};
use scale::Scale;
use unicode_width::UnicodeWidthStr;

use crate::text::{printable, shorten};

const WIDTH: f64 = 800.0;
/// The edges of the area inside the axes.
const LEFT: f64 = 84.0;
const RIGHT: f64 = 770.0;
const TOP: f64 = 76.0;
const BOTTOM: f64 = 396.0;
/// About how wide a letter is, and how high a line.
const LETTER: f64 = 6.8;
const LINE: f64 = 20.0;

/// The palette of Okabe and Ito, which colour-blind readers can tell apart.
const COLOURS: [&str; 8] = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#999999"];
const DASHES: [&str; 4] = ["none", "7 4", "2 3", "9 3 2 3"];

/// Series of points: bars over categories, or lines over numbers.
pub struct Chart {
    pub title: String,
    pub subtitle: String,
    pub x_label: String,
    pub y_label: String,
    /// What follows each number of the upright axis.
    pub y_unit: &'static str,
    /// With these, a point's `x` is the position of its category.
    pub categories: Option<Vec<String>>,
    pub series: Vec<Series>,
}

/// One line, or the bars of one colour.
pub struct Series {
    /// What the legend calls it.
    pub label: Option<String>,
    pub points: Vec<Point>,
}

/// One figure.
pub struct Point {
    pub x: f64,
    /// Without it, there is a gap.
    pub y: Option<f64>,
    /// Whether it is drawn hollow.
    pub is_marked: bool,
    /// What pointing at it shows.
    pub tip: String,
}

impl Chart {
    /// The SVG document.
    pub fn svg(&self) -> String {
        let points = self.series.iter().flat_map(|series| &series.points);
        let y = Scale::holding(points.clone().filter_map(|point| point.y).chain([0.0]), 7.0, (BOTTOM, TOP)).rounded();
        let (figures, x_height) = match &self.categories {
            Some(categories) => self.bars(categories, &y),
            None => {
                (self.lines(&Scale::holding(points.map(|point| point.x), 12.0, (LEFT + 12.0, RIGHT - 12.0)), &y), LINE)
            }
        };
        let below_axis = BOTTOM + x_height + if self.x_label.is_empty() { 0.0 } else { LINE };
        let (legend, legend_height) = self.legend(below_axis + LINE + 6.0);
        let height = (below_axis + legend_height + LINE).ceil();
        let picture = html! {
            svg xmlns="http://www.w3.org/2000/svg" role="img" width=(WIDTH) height=(height)
                viewBox={ "0 0 " (WIDTH) " " (height) } font-family="sans-serif" font-size="12" fill="#222" {
                title { (words(&self.title, 200)) }
                rect width="100%" height="100%" fill="#fff" {}
                text x=(LEFT) y="32" font-size="17" font-weight="bold" { (words(&self.title, 68)) }
                text x=(LEFT) y="54" fill="#555" { (words(&self.subtitle, 105)) }
                @for (at, tick) in y.ticks() {
                    line x1=(LEFT) x2=(RIGHT) y1=(at) y2=(at) stroke="#e4e4e4" {}
                    text x=(LEFT - 8.0) y=(at) dy="4" text-anchor="end" { (tick) (self.y_unit) }
                }
                text transform={ "translate(20 " (TOP.midpoint(BOTTOM)) ") rotate(-90)" } text-anchor="middle" {
                    (words(&self.y_label, 50))
                }
                (figures)
                path d={ "M" (LEFT) " " (TOP) "V" (BOTTOM) "M" (LEFT) " " (y.at(0.0)) "H" (RIGHT) } stroke="#555" fill="none" {}
                text x=(LEFT.midpoint(RIGHT)) y=(below_axis) text-anchor="middle" { (words(&self.x_label, 100)) }
                (legend)
            }
        };
        picture.into_string()
    }

    /// The bars with their categories' names, and the height that these take.
    fn bars(&self, categories: &[String], y: &Scale) -> (Markup, f64) {
        let slot = (RIGHT - LEFT) / categories.len().max(1) as f64;
        let bar = (0.84 * slot / self.series.len() as f64).min(90.0);
        let middle = |position: f64| LEFT + (position + 0.5) * slot;
        let names = categories.iter().map(|name| words(name, 36)).collect_vec();
        let widest = LETTER * names.iter().map(|name| name.width()).max().unwrap_or(1) as f64;
        // Figures may be left out where they crowd. Words are turned first.
        let are_figures =
            names.iter().all(|name| name.starts_with(|first: char| first.is_ascii_digit() || first == '-'));
        let is_wrapped = !are_figures && slot >= 80.0;
        let wrapped = |position: usize| {
            let letters = (slot / LETTER) as usize;
            textwrap::fill(&words(&categories[position], 3 * letters), letters)
        };
        let is_turned = !is_wrapped && widest + 6.0 > slot && !(are_figures && widest < 110.0);
        let every = (if is_turned || is_wrapped { 10.0 } else { widest + 6.0 } / slot).ceil() as usize;
        let angle = if slot < 18.0 || 0.7 * widest > middle(0.0) { 90.0_f64 } else { 45.0 };
        let drawn = html! {
            @for (number, series) in self.series.iter().enumerate() {
                g fill=(colour(number)) {
                    @for (point, top) in series.points.iter().filter_map(|point| Some((point, y.at(point.y?)))) {
                        rect x=(tenths(middle(point.x) + (number as f64 - self.series.len() as f64 / 2.0) * bar))
                            y=(top.min(y.at(0.0))) width=(tenths(bar).max(0.1)) height=(tenths((top - y.at(0.0)).abs()))
                            fill=[point.is_marked.then_some("#fff")] stroke=[point.is_marked.then(|| colour(number))] {
                            title { (words(&point.tip, 200)) }
                        }
                    }
                }
            }
            @for (position, name) in names.iter().enumerate().step_by(every.max(1)) {
                @let x = tenths(middle(position as f64));
                line x1=(x) x2=(x) y1=(BOTTOM) y2=(BOTTOM + 4.0) stroke="#555" {}
                @if is_turned {
                    text transform={ "translate(" (x) " " (BOTTOM + 10.0) ") rotate(" (-angle) ")" } dy="4" text-anchor="end" { (name) }
                } @else if is_wrapped {
                    @for (number, line) in wrapped(position).lines().enumerate() {
                        text x=(x) y=(BOTTOM + 18.0 + 14.0 * number as f64) text-anchor="middle" { (line) }
                    }
                } @else {
                    text x=(x) y=(BOTTOM + 18.0) text-anchor="middle" { (name) }
                }
            }
        };
        let lines = (0..names.len()).filter(|_| is_wrapped).map(|position| wrapped(position).lines().count()).max();
        let level = LINE + 14.0 * lines.unwrap_or(1).saturating_sub(1) as f64;
        (drawn, if is_turned { (widest * angle.to_radians().sin()).ceil() + LINE / 2.0 } else { level })
    }

    fn lines(&self, x: &Scale, y: &Scale) -> Markup {
        const MOST_DOTS: usize = 60;
        let path = |series: &Series| {
            let stretches = series.points.split(|point| point.y.is_none()).filter(|stretch| !stretch.is_empty());
            let corner = |point: &Point| format!("{} {}", x.at(point.x), y.at(point.y.unwrap_or_default()));
            stretches.map(|stretch| format!("M{}", stretch.iter().map(corner).join("L"))).join("")
        };
        html! {
            @for (at, tick) in x.ticks() {
                line x1=(at) x2=(at) y1=(BOTTOM) y2=(BOTTOM + 4.0) stroke="#555" {}
                text x=(at) y=(BOTTOM + 18.0) text-anchor="middle" { (tick) }
            }
            @for (number, series) in self.series.iter().enumerate() {
                g stroke=(colour(number)) fill=(colour(number)) {
                    path d=(path(series)) fill="none" stroke-width="2" stroke-dasharray=(self.dashes(number)) {}
                    @for point in series.points.iter().filter(|point| point.is_marked || series.points.len() <= MOST_DOTS) {
                        @if let Some(height) = point.y {
                            circle cx=(x.at(point.x)) cy=(y.at(height)) r="3" fill=[point.is_marked.then_some("#fff")] {
                                title { (words(&point.tip, 200)) }
                            }
                        }
                    }
                }
            }
        }
    }

    /// The legend, in columns from `top` down, and its height.
    fn legend(&self, top: f64) -> (Markup, f64) {
        let labelled = self.series.iter().enumerate();
        let entries =
            labelled.filter_map(|(number, series)| Some((number, words(series.label.as_ref()?, 90)))).collect_vec();
        let width = 52.0 + LETTER * entries.iter().map(|(_, label)| label.width()).max().unwrap_or_default() as f64;
        let columns = (((RIGHT - LEFT) / width) as usize).max(1);
        let drawn = html! {
            @for (position, (number, label)) in entries.iter().enumerate() {
                @let (x, y) = (tenths(LEFT + (position % columns) as f64 * width), top + (position / columns) as f64 * LINE);
                @let (thickness, dashes) = if self.categories.is_some() { (10, "none") } else { (2, self.dashes(*number)) };
                line x1=(x) x2=(tenths(x + 26.0)) y1=(y) y2=(y) stroke=(colour(*number)) stroke-width=(thickness) stroke-dasharray=(dashes) {}
                text x=(tenths(x + 32.0)) y=(y + 4.0) { (label) }
            }
        };
        (drawn, entries.len().div_ceil(columns) as f64 * LINE + 6.0)
    }

    /// A few lines each have their own dashes, so that one does not hide another. Many change theirs with the colours.
    fn dashes(&self, series: usize) -> &'static str {
        DASHES[if self.series.len() <= DASHES.len() { series } else { series / COLOURS.len() % DASHES.len() }]
    }
}

fn colour(series: usize) -> &'static str {
    COLOURS[series % COLOURS.len()]
}

fn tenths(pixels: f64) -> f64 {
    (pixels * 10.0).round() / 10.0
}

/// A user's text, cut short and without what XML cannot hold.
fn words(text: &str, most: usize) -> String {
    printable(&shorten(&text.replace('\n', " "), most)).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
