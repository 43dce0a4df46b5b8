//! A list of the newest sessions.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use rayon::prelude::*;
use tooltrail_core::Lang;
use tooltrail_core::model::session::Session;
use tooltrail_core::readers::Agent;
use tooltrail_core::view::Viewer;

use crate::catalog::{has_work, id_of, newest_first};
use crate::roots::Roots;
use crate::source;

/// An agent gives a session its title early on, so this much of a file is read for it.
const TITLE_BYTES: usize = 256 << 10;

#[derive(Clone)]
pub struct Listed {
    pub id: String,
    pub agent: Agent,
    pub title: String,
    pub cwd: Option<String>,
    pub modified: SystemTime,
}

/// Remembers each file's row until the file changes.
#[derive(Default)]
pub struct Listing {
    known: HashMap<(PathBuf, Lang), (SystemTime, Option<Listed>)>,
}

impl Listing {
    pub fn newest(&mut self, roots: &Roots, limit: usize, lang: Lang) -> Vec<Listed> {
        let mut listed: Vec<Listed> = Vec::new();
        for files in newest_first(roots).chunks(32) {
            let row = |path: &PathBuf| {
                let (key, modified) =
                    ((path.clone(), lang), path.metadata().ok()?.modified().ok()?);
                let known = self.known.get(&key).filter(|(time, _)| *time == modified).cloned();
                Some((key, known.unwrap_or_else(|| (modified, read(path, modified, lang)))))
            };
            let rows: Vec<_> = files.par_iter().filter_map(row).collect();
            for session in rows.iter().filter_map(|(_, (_, session))| session.as_ref()) {
                // A Codex thread can have several files.
                if listed.iter().all(|newer| newer.id != session.id) {
                    listed.push(session.clone());
                }
            }
            self.known.extend(rows);
            if listed.len() >= limit {
                break;
            }
        }
        listed.truncate(limit);
        listed
    }
}

fn read(path: &Path, modified: SystemTime, lang: Lang) -> Option<Listed> {
    let feed = source::read_start(path, |feed, bytes| {
        feed.log.facts.parent.is_some() || (bytes >= TITLE_BYTES && has_work(&feed.log))
    });
    let session =
        Session::from(feed.filter(|feed| feed.log.facts.parent.is_none() && has_work(&feed.log))?);
    let header = Viewer::new(&session, lang, false).header();
    Some(Listed {
        id: id_of(path).to_owned(),
        agent: header.agent?,
        title: header.title,
        cwd: header.facts.cwd.clone(),
        modified,
    })
}
