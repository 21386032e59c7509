//! The board as text.

use super::{Notation, Point, Position, Rules};

const ROWS: usize = 13;

/// Draws the board with `label` on each point, in lines that each end with a newline.
///
/// The grid's ranks and files go along the edges. The rings' names get a key on the right.
pub fn draw_board(rules: Rules, notation: Notation, label: impl Fn(Point) -> String) -> String {
    let canvas = Canvas::draw(rules, label);
    let mut lines = canvas.lines();
    match notation {
        Notation::Grid => {
            for (row, line) in lines.iter_mut().enumerate() {
                let rank = if row % 2 == 0 {
                    (7 - row / 2).to_string()
                } else {
                    " ".into()
                };
                *line = format!("{rank}  {line}");
            }
            let margin = " ".repeat(3 + canvas.column(0));
            let files = ('a'..='g').map(|file| format!("{file:<0$}", canvas.pitch));
            lines.push(margin + &files.collect::<String>());
        }
        Notation::Rings => {
            let key = Canvas::draw(rules, |point| notation.point_name(point).into());
            for (line, key) in lines.iter_mut().zip(key.lines()) {
                *line = format!("{line}     {key}");
            }
        }
    }
    lines
        .iter()
        .map(|line| format!("{}\n", line.trim_end()))
        .collect()
}

impl Position {
    /// The board as lines of text, with `W` and `B` for the men and `.` for an empty point.
    pub fn diagram(&self, notation: Notation) -> String {
        draw_board(self.rules, notation, |point| self.symbol(point).into())
    }

    /// `W`, `B` or `.`: what [`diagram`](Self::diagram) shows on a point.
    #[doc(hidden)]
    pub fn symbol(&self, point: Point) -> &'static str {
        match self.men.map(|men| men & point.mask() != 0) {
            [true, _] => "W",
            [_, true] => "B",
            _ => ".",
        }
    }
}

struct Canvas {
    cells: Vec<Vec<char>>,
    label_width: usize,
    /// The columns from one file to the next.
    pitch: usize,
}

impl Canvas {
    fn draw(rules: Rules, label: impl Fn(Point) -> String) -> Canvas {
        let labels: Vec<Vec<char>> = Point::all()
            .map(|point| label(point).chars().collect())
            .collect();
        let label_width = labels.iter().map(Vec::len).max().unwrap_or(0).max(1);
        let pitch = (label_width + 2).next_multiple_of(2);
        let cells = vec![vec![' '; 6 * pitch + label_width]; ROWS];
        let mut canvas = Canvas {
            cells,
            label_width,
            pitch,
        };
        for from in Point::all() {
            for to in Point::in_mask(rules.board().neighbours(from.mask())) {
                canvas.join(from, to);
            }
        }
        for (point, label) in Point::all().zip(labels) {
            let (row, centre) = canvas.place(point);
            let first = centre - label.len().saturating_sub(1) / 2;
            canvas.cells[row][first..first + label.len()].copy_from_slice(&label);
        }
        canvas
    }

    fn column(&self, file: u8) -> usize {
        usize::from(file) * self.pitch + (self.label_width - 1) / 2
    }

    fn place(&self, point: Point) -> (usize, usize) {
        let (file, rank) = point.coordinates();
        (ROWS - 1 - 2 * usize::from(rank), self.column(file))
    }

    fn join(&mut self, from: Point, to: Point) {
        let (from, to) = (self.place(from), self.place(to));
        let ((top, start), (bottom, end)) = (from.min(to), from.max(to));
        if top == bottom {
            self.cells[top][start..=end].fill('-');
        } else if start == end {
            self.cells[top + 1..bottom]
                .iter_mut()
                .for_each(|row| row[start] = '|');
        } else {
            self.cells[top + 1][(start + end) / 2] = if start < end { '\\' } else { '/' };
        }
    }

    fn lines(&self) -> Vec<String> {
        self.cells.iter().map(|row| row.iter().collect()).collect()
    }
}
