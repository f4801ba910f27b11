//! An axis of numbers.

/// A range of numbers with round ticks, laid over a range of pixels.
pub struct Scale {
    low: f64,
    high: f64,
    step: f64,
    pixels: (f64, f64),
}

impl Scale {
    /// The scale that holds these numbers with about so many `ticks`. Whole numbers get whole ticks.
    pub fn holding(numbers: impl Iterator<Item = f64> + Clone, ticks: f64, pixels: (f64, f64)) -> Self {
        let low = numbers.clone().reduce(f64::min).unwrap_or(0.0);
        let high = numbers.clone().fold(low, f64::max);
        let high = if high > low { high } else { low + low.abs().max(1.0) };
        let least = if numbers.into_iter().all(|number| number.fract() == 0.0) { 1.0 } else { f64::MIN_POSITIVE };
        let rough = ((high - low) / ticks).max(least);
        let power = 10_f64.powf(rough.log10().floor());
        let step =
            [1.0, 2.0, 5.0].into_iter().map(|digit| digit * power).find(|step| *step >= rough).unwrap_or(10.0 * power);
        Self { low, high, step, pixels }
    }

    /// The same scale, widened to end on ticks.
    pub fn rounded(self) -> Self {
        Self {
            low: (self.low / self.step).floor() * self.step,
            high: (self.high / self.step).ceil() * self.step,
            ..self
        }
    }

    /// The pixel of a number.
    pub fn at(&self, number: f64) -> f64 {
        let (first, last) = self.pixels;
        super::tenths(first + (number - self.low) / (self.high - self.low) * (last - first))
    }

    /// The pixel and the text of each tick.
    pub fn ticks(&self) -> Vec<(f64, String)> {
        let first = (self.low / self.step - 1e-9).ceil();
        let places = (-self.step.log10().floor()).max(0.0) as usize;
        let numbers = (0..30).map(|count| (first + f64::from(count)) * self.step + 0.0);
        let text = |number: f64| {
            if number.abs() < 1e9 && places < 8 { format!("{number:.places$}") } else { format!("{number:.1e}") }
        };
        numbers
            .take_while(|number| *number <= self.high + self.step * 1e-9)
            .map(|number| (self.at(number), text(number)))
            .collect()
    }
}
