//! `tooltrail export`.

use std::io::{self, BufWriter, Write as _};
use std::path::Path;

use anyhow::{Context as _, Result, bail};
use tooltrail_core::Lang;
use tooltrail_page::Page;
use tooltrail_page::export::{self, Format};

use crate::args::Export;
use crate::pick::{self, Picked};

pub fn run(args: &Export, lang: Lang) -> Result<()> {
    let (output, name) = (&args.output, args.output.display());
    let format = match output
        .extension()
        .map(|end| end.to_ascii_lowercase())
        .as_ref()
        .and_then(|end| end.to_str())
    {
        Some("html" | "htm") => Format::Html,
        Some("md" | "markdown") => Format::Md,
        _ => bail!("cannot tell a format from the name {name}. End it in .html or .md."),
    };
    let Picked { mut tracked, mut follower, .. } = pick::open(&args.session)?;
    while tracked.is_pipe() && !tracked.is_closed() {
        tracked.take(follower.wait(Vec::new()))?;
    }
    tracked.check()?;
    if output
        .canonicalize()
        .is_ok_and(|output| args.session.canonicalize().is_ok_and(|session| session == output))
    {
        bail!("{name} is the transcript itself. Give the export another name.");
    }
    let home = (!args.no_mask).then(tooltrail_engine::places::home);
    let masked = match home {
        Some(home) => {
            let folders = tracked.session().logs().filter_map(|(_, log)| log.facts.cwd.as_deref());
            let mask = tooltrail_engine::Mask::new(&home.to_string_lossy(), folders);
            Some((tracked.masked(&mask)?, mask))
        }
        None => None,
    };
    let shown = masked.as_ref().map_or(&tracked, |(copy, _)| copy);
    let page = Page::new(shown.viewer(lang), shown.store());
    let pieces = export::write(page, format, lang)?;
    let report = masked
        .as_ref()
        .map(|(_, mask)| export::masking_report(page, format, mask.secrets(), mask.hid_home()))
        .unwrap_or_default();
    write(output, &pieces).with_context(|| format!("cannot write {name}"))?;
    if !report.is_empty() {
        writeln!(io::stdout(), "{}", report)?;
    }
    Ok(())
}

/// An earlier file of that name is replaced only by a whole new one.
fn write(path: &Path, pieces: &[String]) -> io::Result<()> {
    let folder =
        path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let draft = tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path))?;
    let mut out = BufWriter::with_capacity(1 << 20, draft);
    pieces.iter().try_for_each(|piece| out.write_all(piece.as_bytes()))?;
    out.into_inner()?.persist(path)?;
    Ok(())
}
