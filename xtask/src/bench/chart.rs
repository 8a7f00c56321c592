//! `cargo xtask chart`: draws each shader's speed-up against the time that DXC takes on it.

use std::fmt::Write;

use serde_json::Value;
use xshell::Shell;

use crate::Outcome;

const CHART: &str = "docs/speed.svg";
const SERIES: [(&str, &str, &str); 2] = [("dxil", "DXIL", "#1f6fb2"), ("spirv", "SPIR-V", "#d9730d")];

/// A logarithmic axis, whose first and last marks lie at those pixels.
struct Axis {
    marks: &'static [f64],
    pixels: (f64, f64),
}

const MILLISECONDS: Axis = Axis { marks: &[10.0, 30.0, 100.0, 300.0, 1000.0, 3000.0, 10000.0], pixels: (70.0, 690.0) };
const SPEED_UP: Axis = Axis { marks: &[5.0, 10.0, 20.0, 50.0, 100.0, 200.0], pixels: (330.0, 20.0) };

impl Axis {
    fn place(&self, value: f64) -> f64 {
        let (first, last) = (self.marks[0], self.marks[self.marks.len() - 1]);
        (self.pixels.0 + (self.pixels.1 - self.pixels.0) * (value / first).ln() / (last / first).ln()).round()
    }
}

/// Each line of `measurements` is JSON with `target`, `ours.seconds` and `reference.seconds`.
pub fn run(shell: &Shell, measurements: &str) -> Outcome {
    let rows: Vec<Value> =
        shell.read_file(measurements)?.lines().map(serde_json::from_str).collect::<Result<_, _>>()?;
    let mut svg = String::from(
        r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 720 380" font-family="sans-serif" font-size="13">
<rect width="720" height="380" fill="#fff"/>
<text x="380" y="370" text-anchor="middle">DXC's time, ms</text>
<text transform="translate(18 175) rotate(-90)" text-anchor="middle">times as fast as DXC</text>
"##,
    );
    for &mark in MILLISECONDS.marks {
        writeln!(svg, r#"<text x="{}" y="349" text-anchor="middle">{mark}</text>"#, MILLISECONDS.place(mark))?;
    }
    for &mark in SPEED_UP.marks {
        let y = SPEED_UP.place(mark);
        writeln!(
            svg,
            r##"<path d="M70 {y}H690" stroke="#ddd"/><text x="62" y="{y}" dy="4" text-anchor="end">{mark}</text>"##
        )?;
    }
    for (line, (target, name, color)) in (2..).zip(SERIES) {
        let mut dots = String::new();
        for row in rows.iter().filter(|row| row["target"] == target) {
            let seconds = |side: &str| row[side]["seconds"].as_f64().ok_or("a measurement lacks its seconds");
            let (ours, theirs) = (seconds("ours")?, seconds("reference")?);
            write!(dots, "M{} {}h0", MILLISECONDS.place(1e3 * theirs), SPEED_UP.place(theirs / ours))?;
        }
        writeln!(svg, r#"<path d="{dots}" stroke="{color}" stroke-width="4" stroke-linecap="round" opacity=".7"/>"#)?;
        writeln!(svg, r#"<text x="84" y="{}" fill="{color}">● {name}</text>"#, 20 * line)?;
    }
    Ok(shell.write_file(CHART, svg + "</svg>\n")?)
}
