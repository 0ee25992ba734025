//! The worker's loop: obey, step, publish.

use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::player::{Player, SLICE};
use super::{Command, Devices, Event, Outbox, Status};
use crate::session::{Recipe, SavedRun, Timeline};
use crate::view::{Frame, Renderer};
use crate::{Error, Result};

const CHECKPOINT_BYTES: usize = 512 << 20;
/// A seek that takes longer shows the ticks on its way.
const QUIET_SEEK: Duration = Duration::from_millis(300);
/// A run that falls further behind its speed does not try to catch up.
const MOST_LAG_SECONDS: f64 = 0.1;

pub(super) struct Runner {
    devices: Devices,
    outbox: Outbox,
    player: Option<Player>,
    renderers: Arc<Mutex<Vec<Renderer>>>,
    /// As last opened or saved.
    saved: Recipe,
    /// A saved run that is on its way to its tick, where its digest is checked.
    replaying: Option<(String, SavedRun)>,
    revision: u64,
    is_playing: bool,
    speed: f64,
    /// Ticks that are due and have not been run, as of an instant.
    owed: (f64, Instant),
    /// The tick at an instant, from which the speed is measured.
    lap: (u32, Instant),
    ticks_a_second: f64,
    is_stale: bool,
    shown_at: Instant,
}

impl Runner {
    pub fn new(devices: Devices, outbox: Outbox) -> Self {
        let now = Instant::now();
        Self {
            devices,
            outbox,
            player: None,
            renderers: Arc::default(),
            saved: Recipe::default(),
            replaying: None,
            revision: 0,
            is_playing: false,
            speed: f64::INFINITY,
            owed: (0.0, now),
            lap: (0, now),
            ticks_a_second: 0.0,
            is_stale: false,
            shown_at: now,
        }
    }

    pub fn serve(mut self, inbox: &Receiver<Command>) {
        loop {
            let first = match inbox.recv_timeout(self.idle_time()) {
                Err(RecvTimeoutError::Disconnected) => return,
                received => received.ok(),
            };
            let mut commands = first.into_iter().chain(inbox.try_iter()).peekable();
            while let Some(command) = commands.next() {
                // Of a drag along the timeline, only the end matters.
                if !matches!((&command, commands.peek()), (Command::Seek(_), Some(Command::Seek(_)))) {
                    self.obey(command).unwrap_or_else(|error| self.outbox.tell(Event::Failed(error)));
                    (self.is_stale, self.shown_at) = (true, Instant::now());
                }
            }
            if let Err(error) = self.step().and_then(|()| self.publish()) {
                self.is_playing = false;
                self.player.iter_mut().for_each(|player| player.target = None);
                self.outbox.tell(Event::Failed(error));
                // The window must hear that the run has stopped, if anything still works.
                let _ = self.publish();
            }
        }
    }

    fn idle_time(&self) -> Duration {
        match &self.player {
            Some(player) if player.target.is_some() => Duration::ZERO,
            Some(_) if self.is_playing && self.owed.0 >= 1.0 => Duration::ZERO,
            Some(_) if self.is_playing && self.is_stale => SLICE / 4,
            Some(_) if self.is_playing => Duration::from_secs_f64((1.0 - self.owed.0) / self.speed),
            _ => Duration::MAX,
        }
    }

    fn obey(&mut self, command: Command) -> Result<()> {
        match (command, &mut self.player) {
            (Command::Open(recipe), _) => {
                self.load(Recipe::clone(&recipe))?;
                self.saved = *recipe;
                self.play(true);
            }
            (Command::OpenSaved(path), _) => {
                let run = SavedRun::read(&path)?;
                self.load(run.recipe.clone())?.seek(run.tick)?;
                (self.saved, self.is_playing) = (run.recipe.clone(), false);
                self.replaying = Some((path.display().to_string(), run));
            }
            (Command::Speed(speed), _) => self.speed = speed.max(0.1),
            (_, None) => {}
            (Command::Change(edit), Some(player)) => {
                let (mut recipe, had_ended) =
                    (Recipe::clone(player.timeline.recipe()), player.timeline.is_over());
                edit(&mut recipe);
                self.load(recipe)?;
                self.play(self.is_playing || had_ended);
            }
            (Command::Save(path), Some(player)) => {
                let run = SavedRun::of(&player.timeline)?;
                run.write(&path)?;
                self.saved = run.recipe;
                self.outbox.tell(Event::Saved(path));
            }
            (Command::Play(plays), Some(player)) => {
                player.target = None;
                if plays && player.timeline.is_over() {
                    player.seek(0)?;
                }
                self.play(plays);
            }
            (Command::Seek(tick), Some(player)) => player.seek(tick)?,
            (Command::Step(ticks), Some(player)) => {
                self.is_playing = false;
                if ticks < 0 || !player.timeline.is_over() {
                    player.seek(player.destination().saturating_add_signed(ticks))?;
                }
            }
            (Command::Paint(dabs), Some(player)) => {
                self.replaying = None;
                dabs.into_iter().try_for_each(|dab| player.timeline.paint(dab))?;
            }
            (Command::Pick { lane, point, reach }, Some(player)) => {
                let near = player.timeline.lanes().get(lane).map(|lane| lane.agent_near(point, reach));
                player.follow(near.transpose()?.flatten().map(|id| (lane, id)))?;
            }
            (Command::Follow(agent), Some(player)) => player.follow(agent)?,
        }
        Ok(())
    }

    fn load(&mut self, recipe: Recipe) -> Result<&mut Player> {
        self.revision += 1;
        self.outbox.tell(Event::Busy(Some("Compiling".into())));
        let loaded = recipe.load().and_then(|scenario| {
            let device = self.devices.for_watching(&scenario);
            let timeline = Timeline::new(recipe, scenario, &device, CHECKPOINT_BYTES)?;
            let renderers = timeline.cast().lanes.iter().map(|lane| Renderer::new(&self.devices.gpu, lane));
            Ok((renderers.collect::<Result<_>>()?, Player::new(timeline)?))
        });
        self.outbox.tell(Event::Busy(None));
        let (renderers, player) = loaded?;
        (self.renderers, self.replaying) = (Arc::new(Mutex::new(renderers)), None);
        Ok(self.player.insert(player))
    }

    fn play(&mut self, plays: bool) {
        let (now, tick) = (Instant::now(), self.player.as_ref().map_or(0, Player::destination));
        (self.is_playing, self.owed, self.lap, self.ticks_a_second) = (plays, (0.0, now), (tick, now), 0.0);
    }

    fn step(&mut self) -> Result<()> {
        let Some(player) = &mut self.player else { return Ok(()) };
        let (before, now) = (player.timeline.tick(), Instant::now());
        if let Some(target) = player.target {
            player.run_towards(target)?;
            (self.is_stale, self.owed, self.lap) = (true, (0.0, now), (target, now));
        } else if self.is_playing {
            let most = (self.speed * MOST_LAG_SECONDS).clamp(1.0, 1e9);
            let owed = (self.owed.0 + (now - self.owed.1).as_secs_f64() * self.speed).min(most);
            player.run_towards(before.saturating_add(owed as u32))?;
            let tick = player.timeline.tick();
            self.owed = (owed - f64::from(tick - before), now);
            self.is_playing = !player.timeline.is_over();
            self.is_stale |= tick != before || !self.is_playing;
            let seconds = self.lap.1.elapsed().as_secs_f64();
            if seconds >= 1.0 {
                self.ticks_a_second = f64::from(tick.saturating_sub(self.lap.0)) / seconds;
                self.lap = (tick, Instant::now());
            }
        }
        if let Some((file, run)) = self.replaying.take_if(|(_, run)| run.tick == player.timeline.tick())
            && SavedRun::of(&player.timeline)?.digest != run.digest
        {
            let message = "this is not the run that was saved; its files, or Percepta, have changed since";
            self.outbox.tell(Event::Failed(Error::input(file, message)));
        }
        Ok(())
    }

    fn publish(&mut self) -> Result<()> {
        let Some(player) = self.player.as_mut().filter(|_| self.is_stale) else { return Ok(()) };
        let is_moving = self.is_playing || player.target.is_some();
        let pause = if player.target.is_some() { QUIET_SEEK } else { SLICE / 2 };
        // A window that draws slowly, or is hidden, is not sent more than it shows.
        if is_moving && (self.shown_at.elapsed() < pause || !self.outbox.was_seen()) {
            return Ok(());
        }
        (self.is_stale, self.shown_at) = (false, Instant::now());
        player.measure(!is_moving)?;
        let is_first = player.must_compile_to_inspect();
        if is_first {
            self.outbox.tell(Event::Busy(Some("Preparing the inspector".into())));
        }
        let followed = player.followed().unwrap_or_else(|error| {
            self.outbox.tell(Event::Failed(error));
            None
        });
        if is_first {
            self.outbox.tell(Event::Busy(None));
        }
        let (timeline, saved) = (&player.timeline, &self.saved);
        let (recipe, capture) = (timeline.recipe(), |lane| Frame::capture(lane, 0, &self.devices.gpu));
        self.outbox.publish(Status {
            cast: Arc::clone(timeline.cast()),
            recipe: Arc::clone(recipe),
            revision: self.revision,
            tick: timeline.tick(),
            horizon: timeline.horizon(),
            is_playing: self.is_playing,
            is_over: timeline.is_over(),
            has_unsaved_edits: recipe.options != saved.options || recipe.dabs != saved.dabs,
            ticks_a_second: self.ticks_a_second,
            frames: timeline.lanes().iter().map(capture).collect::<Result<_>>()?,
            renderers: Arc::clone(&self.renderers),
            scores: player.scores.clone(),
            spreads: player.spreads.clone(),
            samples: timeline.samples().kept.clone(),
            followed,
        });
        Ok(())
    }
}
