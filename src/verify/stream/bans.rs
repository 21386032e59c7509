//! What each shuttle of a table is worth, given that it starts a ban.
//!
//! A ban only hurts its owner, and only where the banned slide is the one best move. The tables
//! below have listed those positions. Taking a reply back from each gives the positions that the
//! ban makes better for the waiting side, and taking a capture back from those gives the shuttles.

use std::sync::Mutex;

use rayon::prelude::*;

use super::armies::{FreePoints, least_image, sort_key, squads};
use super::exceptions::{Banned, BothBanned, Inherited, Ration, SpoiltShuttle, records_of};
use super::grade::{Backup, LOST, Measure, WON, settled};
use super::slides::{NO_SLIDE, Slide, Slides, each_man};
use super::unfolded::Unfolded;
use crate::game::RuleSet;
use crate::game::board::{ALL, points};
use crate::index::TableId;
use crate::index::symmetry::image;
use crate::{Distance, Result};

/// What is known of the position where an army must reply to the shuttle in hand.
#[derive(Clone, Copy, Default)]
struct Reply {
    /// The grade in the table; 0 until it is read.
    plain: u8,
    /// The best reply that the ban improves, its slide, and the best by another slide.
    best: u8,
    slide: u8,
    second: u8,
}

/// The bytes that a thread needs, where the shuttling side has so many men.
pub fn scratch_bytes(men: u8) -> u64 {
    (size_of::<Reply>() as u64) << (23 - men)
}

/// The shuttles of one table.
pub struct Shuttles<'a> {
    slides: &'a Slides,
    below: &'a Inherited,
    /// The table that the captures lead to, with the replying army fixed.
    replying: &'a Unfolded<'a>,
    flies: bool,
    quiet: Backup,
    capture: Backup,
    /// Whether distances matter across a capture.
    is_deep: bool,
}

impl<'a> Shuttles<'a> {
    pub fn new(
        rules: RuleSet,
        slides: &'a Slides,
        measure: Measure,
        below: &'a Inherited,
        (id, replying): (TableId, &'a Unfolded<'a>),
    ) -> Shuttles<'a> {
        let is_deep = measure == Measure::Of(Distance::End);
        let counted = Measure::Of(measure.distance().unwrap_or(Distance::Capture));
        Shuttles {
            slides,
            below,
            replying,
            flies: id.flies(rules),
            quiet: counted.quiet(rules, id),
            capture: measure.reset(),
            is_deep,
        }
    }

    /// The spoilt shuttles of an army of so many men, sorted by the waiting army, and the sorted
    /// positions with both sides banned.
    pub fn value(
        &self,
        men: u8,
        ration: &Ration,
        carry_on: &(dyn Fn() -> Result<()> + Sync),
    ) -> Result<(Vec<SpoiltShuttle>, Vec<BothBanned>)> {
        let (spoilt, both) = (Mutex::default(), Mutex::default());
        let squads = squads(men);
        // Neighbouring armies read neighbouring cells, and a share is worth its own scratch.
        let shares = squads.par_chunks(squads.len().div_ceil(16 * rayon::current_num_threads()));
        shares.try_for_each(|squads| {
            let mut work = Replies::new(self, men);
            for squad in squads {
                for &army in squad {
                    let mills = self.slides.board.in_mills(army);
                    let symmetries = || points(least_image(army).1).map(|s| s as usize);
                    for ban in self.slides.closing(army, mills, ALL & !army) {
                        let number = |s| self.slides.number(ban.image(s));
                        if symmetries().all(|s| number(s) >= number(0)) {
                            work.value(army, ban);
                        }
                    }
                }
                ration.collect(&mut work.spoilt, &spoilt)?;
                ration.collect(&mut work.both, &both)?;
                carry_on()?;
            }
            Ok::<_, crate::Error>(())
        })?;
        let mut spoilt: Vec<SpoiltShuttle> = spoilt.into_inner().expect("no holder panics");
        let mut both: Vec<BothBanned> = both.into_inner().expect("no holder panics");
        spoilt.par_sort_unstable_by_key(|shuttle| shuttle.waiting);
        both.par_sort_unstable();
        Ok((spoilt, both))
    }
}

/// One thread's work on one banned army at a time.
struct Replies<'a> {
    all: &'a Shuttles<'a>,
    army: u32,
    ban: Slide,
    /// The points that the other side can hold just after the shuttle.
    open: u32,
    free: FreePoints,
    /// By the narrowed army. One of a man more, before the capture, is marked here once it is valued.
    replies: Vec<Reply>,
    /// The armies with an improved reply, and the places of the other replies that are not blank.
    improved: Vec<u32>,
    touched: Vec<u32>,
    spoilt: Vec<SpoiltShuttle>,
    both: Vec<BothBanned>,
}

impl<'a> Replies<'a> {
    fn new(all: &'a Shuttles<'a>, men: u8) -> Replies<'a> {
        Replies {
            all,
            army: 0,
            ban: all.slides.all[0],
            open: 0,
            free: FreePoints::default(),
            replies: vec![Reply::default(); 1 << (23 - men)],
            improved: Vec::new(),
            touched: Vec::new(),
            spoilt: Vec::new(),
            both: Vec::new(),
        }
    }

    fn value(&mut self, army: u32, ban: Slide) {
        (self.army, self.ban, self.open) = (army, ban, ALL & !(army | ban.to));
        self.free = FreePoints::beside(army | ban.to);
        self.take_back_quiet_replies();
        for taken in each_man(self.all.slides.board.removable(army)) {
            if self.all.slides.bites(army ^ taken, ban) {
                self.take_back_captures(army ^ taken);
            }
        }
        let mut improved = std::mem::take(&mut self.improved);
        // Read together first, so that their waits for memory overlap.
        let cells: Vec<_> = improved
            .iter()
            .map(|&men| self.all.replying.cell(men, army))
            .collect();
        for (&men, cell) in improved.iter().zip(cells) {
            self.replies[self.free.narrow(men) as usize].plain = self.all.replying.cells[cell];
        }
        for &men in &improved {
            let reply = self.replies[self.free.narrow(men) as usize];
            self.note_both_banned(men, reply);
            if reply.best > reply.plain {
                each_man(self.open & !men).for_each(|taken| self.value_shuttle(men | taken, taken));
            }
        }
        let places = improved.drain(..).map(|men| self.free.narrow(men));
        for place in places.chain(self.touched.drain(..)) {
            self.replies[place as usize] = Reply::default();
        }
        self.improved = improved;
    }

    /// The least image of the ban on `army`, and the symmetries that lead there and back.
    fn frame(&self, army: u32) -> (u8, u32, usize, usize) {
        let slides = self.all.slides;
        let (slide, least, mut symmetries) = slides.least(slides.number(self.ban), army);
        let there = symmetries
            .next()
            .expect("some symmetry gives the least image");
        // Only the quarter turns are not their own inverses.
        let back = if there & 5 == 1 { there ^ 2 } else { there };
        (slide, least, there, back)
    }

    /// Where the man on `to` can have come from.
    #[inline]
    fn origins(&self, men: u32, to: u32) -> impl Iterator<Item = Slide> + use<> {
        let reach = match self.all.flies {
            true => ALL,
            false => self.all.slides.board.neighbours(to),
        };
        each_man(reach & self.open & !men).map(move |from| Slide { from, to })
    }

    fn take_back_quiet_replies(&mut self) {
        let Shuttles { slides, below, .. } = *self.all;
        let (slide, least, _, back) = self.frame(self.army);
        for record in records_of(&below.after_quiet, |&record| record, slide, least) {
            let men = image(back, record.other());
            let grade = self.all.quiet.before(record.grade());
            let grade = if self.all.is_deep {
                grade
            } else {
                settled(grade)
            };
            for to in each_man(men & !slides.board.in_mills(men)) {
                self.origins(men, to)
                    .for_each(|slide| self.offer(men, slide, grade));
            }
        }
    }

    /// The replies that took a man and left `army`.
    fn take_back_captures(&mut self, army: u32) {
        let Shuttles {
            slides,
            below,
            capture,
            ..
        } = *self.all;
        let (slide, least, there, back) = self.frame(army);
        let banned = records_of(&below.after_capture, |&record| record, slide, least);
        let mut both = records_of(&below.after_shuttle, |both| both.position, slide, least);
        for record in banned {
            let (earlier, own);
            let before = |other| move |both: &&BothBanned| both.position.other() < other;
            (earlier, both) = both.split_at(both.iter().take_while(before(record.other())).count());
            (own, both) = both.split_at(both.iter().take_while(before(record.other() + 1)).count());
            self.take_back_shuttles(earlier, back);
            let men = image(back, record.other());
            if men & self.army != 0 {
                continue;
            }
            for to in each_man(slides.board.in_mills(men)) {
                for reply in self.origins(men, to) {
                    // A shuttle in reply bans its player too, which may give the banned side more.
                    let is_reply = |both: &&BothBanned| {
                        both.shuttle == u32::from(slides.number(reply.image(there)))
                    };
                    let more = own.iter().find(is_reply).map_or(0, |both| both.best as u8);
                    self.offer(men, reply, capture.before(record.grade().max(more)));
                }
            }
        }
        self.take_back_shuttles(both, back);
    }

    /// For positions whose value the banned slide does not decide unless both sides are banned.
    fn take_back_shuttles(&mut self, both: &[BothBanned], back: usize) {
        for both in both {
            let men = image(back, both.position.other());
            let reply = self.all.slides.all[both.shuttle as usize].image(back);
            if (men | reply.from) & !self.open == 0 {
                let grade = both.position.grade().max(both.best as u8);
                self.offer(men, reply, self.all.capture.before(grade));
            }
        }
    }

    /// Notes the true grade of a reply that led to `men`.
    #[inline]
    fn offer(&mut self, men: u32, slide: Slide, grade: u8) {
        let before = men ^ slide.from ^ slide.to;
        let slide = self.all.slides.number(slide);
        let reply = &mut self.replies[self.free.narrow(before) as usize];
        if reply.best == 0 {
            self.improved.push(before);
        }
        if slide != reply.slide || slide == NO_SLIDE {
            reply.second = reply.second.max(reply.best.min(grade));
        }
        if grade > reply.best {
            (reply.best, reply.slide) = (grade, slide);
        }
    }

    /// Records the position for each slide that the replying side could be banned from.
    #[inline]
    fn note_both_banned(&mut self, men: u32, reply: Reply) {
        let slides = self.all.slides;
        for own in slides.closing(men, slides.bound_men(men), self.open & !men) {
            let own = slides.number(own);
            let best = if own == reply.slide {
                reply.second
            } else {
                reply.best
            };
            if best == 0 && reply.best <= reply.plain {
                continue;
            }
            let (slide, least, symmetries) = slides.least(own, men);
            self.both.extend(symmetries.map(|symmetry| BothBanned {
                position: Banned::new(slide, least, image(symmetry, self.army), reply.plain),
                shuttle: slides.number(self.ban.reversed().image(symmetry)).into(),
                best: best.into(),
            }));
        }
    }

    /// Values the shuttle against `men`, if taking one of them is a capture that the ban spoils.
    #[inline]
    fn value_shuttle(&mut self, men: u32, taken: u32) {
        let (removable, place) = (self.all.slides.board.removable(men), self.free.narrow(men));
        if removable & taken == 0 || self.replies[place as usize].plain != 0 {
            return;
        }
        self.replies[place as usize].plain = WON;
        self.touched.push(place);
        let (mut plain, mut banned) = (WON, WON);
        for left in each_man(removable).map(|taken| men ^ taken) {
            let place = self.free.narrow(left);
            let reply = &mut self.replies[place as usize];
            if reply.plain == 0 {
                reply.plain = self.all.replying.cells[self.all.replying.cell(left, self.army)];
                self.touched.push(place);
            }
            plain = plain.min(reply.plain);
            banned = banned.min(reply.plain.max(reply.best));
            if banned == LOST {
                return;
            }
        }
        if banned > plain {
            let (least, symmetries) = least_image(men);
            let spoilt = points(symmetries).map(|symmetry| SpoiltShuttle {
                waiting: sort_key(least),
                moved: image(symmetry as usize, self.army),
                slide: (self.all.slides).number(self.ban.reversed().image(symmetry as usize)),
                grade: self.all.capture.before(banned),
            });
            self.spoilt.extend(spoilt);
        }
    }
}
