//! Every move of every army that faces a squad.
//!
//! An army is a set of the free points by their numbers, so one set stands for another army in
//! each lane, and which points are neighbours or close a mill is a mask over the lanes.

use super::armies::{FreePoints, Places, SQUEEZE, sort_key, subsets, thirds};
use super::exceptions::{Banned, SpoiltShuttle};
use super::grade::{
    Backup, ByGrade, Comparison, LOST, Lanes, WON, each_lane, mask, non_zero, settled,
};
use super::slides::{NO_SLIDE, Slide, Slides};
use crate::game::board::{ALL, in_ring_mills, points};
use crate::index::symmetry::image;

/// For each army after a move: the worth of the move if it takes no man, and if it takes one.
pub struct Landings<'a> {
    pub quiet: &'a [Lanes],
    pub capture: &'a [Lanes],
}

/// Of the slides of one army that close a mill: the best worth, its slide, and the second best.
pub type Closers = [Lanes; 3];

/// A spoilt shuttle within a squad.
struct Correction {
    /// The army after it, and the points it goes to and from, in the order that slides are tried.
    key: (u32, u32, u32),
    lane: usize,
    grade: u8,
}

/// The board as the armies that face one squad see it.
pub struct Terrain<'a> {
    slides: &'a Slides,
    armies: &'a [u32],
    pub free: Vec<FreePoints>,
    /// For each third and narrowed part of an army: its men, and those in a mill within the third.
    men: [Vec<[Lanes; 2]>; 3],
    /// For each free point: its third, and its bit there.
    points: Vec<(usize, Lanes)>,
}

impl<'a> Terrain<'a> {
    pub fn new(slides: &'a Slides, armies: &'a [u32]) -> Terrain<'a> {
        let free: Vec<_> = armies
            .iter()
            .map(|&army| FreePoints::beside(army))
            .collect();
        let men = [0, 1, 2].map(|third| {
            let part = |narrow: usize| {
                let wide = |&army: &u32| SQUEEZE.widened[usize::from(thirds(army)[third])][narrow];
                let men = each_lane(|lane| armies.get(lane).map_or(0, wide));
                [
                    men,
                    each_lane(|lane| in_ring_mills(men.as_array()[lane].into()) as u8),
                ]
            };
            (0..1 << free[0].counts[third])
                .map(part)
                .collect::<Vec<_>>()
        });
        let of_third = |third: usize| (0..free[0].counts[third]).map(move |nth| (third, nth));
        let points = [2, 0, 1].into_iter().flat_map(of_third);
        Terrain {
            slides,
            armies,
            points: points
                .map(|(third, nth)| (third, men[third][1 << nth][0]))
                .collect(),
            free,
            men,
        }
    }

    /// The armies of so many men, in the order of a row.
    fn row(&self, men: u32) -> impl Iterator<Item = u32> + use<> {
        subsets(self.points.len() as u32, men)
    }

    /// An army's men in mills, by third.
    #[inline(always)]
    fn mills(&self, army: u32) -> [Lanes; 3] {
        let third = |n: usize| &self.men[n][self.free[0].part(army, n)];
        let (outer, middle, inner) = (third(0), third(1), third(2));
        let across =
            outer[0] & middle[0] & inner[0] & Lanes::splat(self.slides.board.spokes() as u8);
        [outer[1] | across, middle[1] | across, inner[1] | across]
    }

    /// For each army of so many men, the lanes where it has a mill.
    pub fn find_mills(&self, men: u32, lanes: &mut Vec<u32>) {
        lanes.clear();
        lanes.extend(self.row(men).map(|army| {
            let [outer, middle, inner] = self.mills(army);
            non_zero(outer | middle | inner)
        }));
    }

    /// Visits each man of each army after a move, with the lanes where he has closed no mill and the
    /// army's two [`Landings`].
    #[inline(always)]
    fn arrivals(
        &self,
        men: u32,
        after: &Landings,
        mut visit: impl FnMut(u32, u32, Lanes, [Lanes; 2]),
    ) {
        let worths = after.quiet.iter().zip(after.capture);
        for (army, (&quiet, &capture)) in self.row(men).zip(worths) {
            let mills = self.mills(army);
            for to in points(army) {
                let (third, bit) = self.points[to as usize];
                visit(
                    army,
                    to,
                    (mills[third] & bit).simd_eq(Lanes::ZERO),
                    [quiet, capture],
                );
            }
        }
    }

    /// Raises `best` to the worth of each placement by an army of so many men.
    pub fn place<O: Comparison>(&self, men: u32, after: &Landings, best: &mut [Lanes]) {
        let places = Places::of_size(men);
        self.arrivals(men + 1, after, |army, to, is_quiet, [quiet, capture]| {
            let best = &mut best[places.of(army ^ 1 << to)];
            *best = O::better(*best, is_quiet.select(quiet, capture));
        });
    }

    /// For each free point: the points from which some lane has a move to it, and by each such point
    /// the lanes that do and the numbers of their slides.
    fn approaches(&self, flies: bool) -> Vec<(u32, [[Lanes; 2]; 32])> {
        let count = self.points.len();
        let none = [Lanes::ZERO, Lanes::splat(NO_SLIDE)];
        let mut approaches = vec![(0, [none; 32]); count];
        for (lane, (&army, free)) in self.armies.iter().zip(&self.free).enumerate() {
            for (point, (origins, by_origin)) in approaches.iter_mut().enumerate() {
                let to = free.widen(1 << point);
                let reach = if flies {
                    ALL ^ to
                } else {
                    self.slides.board.neighbours(to)
                };
                for origin in points(free.narrow(reach & !army)) {
                    let from = free.widen(1 << origin);
                    *origins |= 1 << origin;
                    let [legal, numbers] = &mut by_origin[origin as usize];
                    legal.as_mut_array()[lane] = u8::MAX;
                    numbers.as_mut_array()[lane] = self.slides.number(Slide { from, to });
                }
            }
        }
        approaches
    }

    /// The same for each slide or flight.
    pub fn slide<O: Comparison>(
        &self,
        men: u32,
        flies: bool,
        after: &Landings,
        best: &mut [Lanes],
    ) {
        let (places, approaches) = (Places::of_size(men), self.approaches(flies));
        self.arrivals(men, after, |army, to, is_quiet, [quiet, capture]| {
            let (origins, by_origin) = &approaches[to as usize];
            let worth = is_quiet.select(quiet, capture);
            for from in points(origins & !army) {
                let best = &mut best[places.of(army ^ 1 << to ^ 1 << from)];
                *best = O::better(*best, worth & by_origin[from as usize % 32][0]);
            }
        });
    }

    /// The spoilt shuttles of this squad, from the sorted list of all, the last to be tried first.
    fn corrections(&self, spoilt: &[SpoiltShuttle]) -> Vec<Correction> {
        let mut corrections = Vec::new();
        for (lane, (&army, free)) in self.armies.iter().zip(&self.free).enumerate() {
            let first = spoilt.partition_point(|shuttle| shuttle.waiting < sort_key(army));
            let own = spoilt[first..]
                .iter()
                .take_while(|shuttle| shuttle.waiting == sort_key(army));
            corrections.extend(own.map(|shuttle| {
                let Slide { from, to } = self.slides.all[usize::from(shuttle.slide)];
                let [from, to] = [from, to].map(|point| free.narrow(point).trailing_zeros());
                Correction {
                    key: (free.narrow(shuttle.moved), to, from),
                    lane,
                    grade: shuttle.grade,
                }
            }));
        }
        corrections.sort_unstable_by_key(|correction| std::cmp::Reverse(correction.key));
        corrections
    }

    /// [`slide`](Self::slide) where shuttles start bans. The slides that close a mill go to
    /// `closers` instead of `best`.
    pub fn slide_with_bans(
        &self,
        men: u32,
        after: &Landings,
        spoilt: &[SpoiltShuttle],
        best: &mut [Lanes],
        closers: &mut [Closers],
    ) {
        let (places, approaches) = (Places::of_size(men), self.approaches(false));
        let mut corrections = self.corrections(spoilt);
        closers.fill([Lanes::ZERO; 3]);
        self.arrivals(men, after, |army, to, is_quiet, [quiet, capture]| {
            let (origins, by_origin) = &approaches[to as usize];
            let (quiet, capture) = (quiet & is_quiet, capture & !is_quiet);
            let place = |from: u32| places.of(army ^ 1 << to ^ 1 << from);
            if is_quiet.all() {
                for from in points(origins & !army) {
                    let best = &mut best[place(from)];
                    *best = ByGrade::better(*best, quiet & by_origin[from as usize % 32][0]);
                }
                return;
            }
            for from in points(origins & !army) {
                let ([legal, numbers], place) = (by_origin[from as usize % 32], place(from));
                best[place] = ByGrade::better(best[place], quiet & legal);
                let mut worth = capture & legal;
                while let Some(spoilt) = corrections.pop_if(|next| next.key == (army, to, from)) {
                    worth = each_lane(|lane| mask(lane == spoilt.lane))
                        .select(Lanes::splat(spoilt.grade), worth);
                }
                let [first, slide, second] = closers[place];
                let raised = first.max(worth);
                let slide = raised.simd_eq(first).select(slide, numbers);
                closers[place] = [raised, slide, second.max(first.min(worth))];
            }
        });
        assert!(
            corrections.is_empty(),
            "every spoilt shuttle is a legal slide"
        );
    }

    /// Raises `best` to the `closers`, and lists the positions that a ban on the best of those
    /// changes. With `quiet` given, only a change of outcome counts: the position's own, or that of
    /// a quiet move into it.
    pub fn find_banned(
        &self,
        men: u32,
        best: &mut [Lanes],
        closers: &[Closers],
        quiet: Option<Backup>,
        banned: &mut Vec<Banned>,
    ) {
        // The first grades at which either outcome changes: a clock splits the wins and the losses.
        let seen = |grade| quiet.map(|backup| (settled(grade), settled(backup.before(grade))));
        let mut changes = (LOST..WON).filter(|&grade| seen(grade) != seen(grade + 1));
        let ends: [Lanes; 4] = std::array::from_fn(|_| Lanes::splat(changes.next().unwrap_or(WON)));
        for (army, (best, &[first, slide, second])) in
            self.row(men).zip(best.iter_mut().zip(closers))
        {
            let second = second.max(*best);
            *best = first.max(second);
            let parts = |end: Lanes| first.saturating_sub(end) & second.simd_le(end);
            let changed = match quiet {
                Some(_) => parts(ends[0]) | parts(ends[1]) | parts(ends[2]) | parts(ends[3]),
                None => first.saturating_sub(second),
            };
            let (slide, second) = (slide.as_array(), second.as_array());
            for lane in points(non_zero(changed)).map(|lane| lane as usize) {
                let army = self.free[lane].widen(army);
                if self
                    .slides
                    .is_bound(army, self.slides.all[usize::from(slide[lane])].from)
                {
                    let (slide, least, symmetries) = self.slides.least(slide[lane], army);
                    let other = |symmetry| image(symmetry, self.armies[lane]);
                    banned.extend(
                        symmetries.map(|s| Banned::new(slide, least, other(s), second[lane])),
                    );
                }
            }
        }
    }
}
