//! `tooltrail export`.

use std::fs::File;
use std::io::{self, BufWriter, Write as _};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context as _, Result, bail};
use tooltrail_core::Lang;
use tooltrail_machine::Environment;
use tooltrail_page::Page;
use tooltrail_page::export::{self, Format};
use tooltrail_service::MaskedSession;

use crate::args::Export;
use crate::pick;

const WRITE_BUFFER: usize = 1 << 20;

pub fn run(args: &Export, environment: &Arc<Environment>, lang: Lang) -> Result<()> {
    let output = &args.output;
    let format = format_of(output)?;
    let mut session = pick::open_alone(&args.session, environment)?;
    pick::read_to_end(&mut session)?;
    if is_same_file(output, &args.session) {
        bail!("{} is the transcript itself. Give the export another name.", output.display());
    }
    if args.no_mask {
        return save(Page::new(session.viewer(lang), session.bodies()), format, lang, output);
    }
    let masked = MaskedSession::of(&session, &environment.home.to_string_lossy())?;
    let page = Page::new(masked.viewer(lang), &masked);
    save(page, format, lang, output)?;
    let report = export::masking_report(page, format, &masked.secrets, masked.hid_home);
    writeln!(io::stdout(), "{report}")?;
    Ok(())
}

fn format_of(output: &Path) -> Result<Format> {
    match output.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("html" | "htm") => Ok(Format::Html),
        Some("md" | "markdown") => Ok(Format::Md),
        _ => bail!(
            "cannot tell a format from the name {}. End it in .html or .md.",
            output.display()
        ),
    }
}

fn is_same_file(one: &Path, other: &Path) -> bool {
    match (one.canonicalize(), other.canonicalize()) {
        (Ok(one), Ok(other)) => one == other,
        _ => false,
    }
}

fn save(page: Page<'_>, format: Format, lang: Lang, output: &Path) -> Result<()> {
    let pieces = export::write(page, format, lang)?;
    replace_file(output, &pieces).with_context(|| format!("cannot write {}", output.display()))
}

/// An earlier file of that name is replaced only by a whole new one.
fn replace_file(path: &Path, pieces: &[String]) -> io::Result<()> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    // It is created like any other file, since an export is meant to be read by others.
    let temporary = tempfile::Builder::new()
        .make_in(folder.unwrap_or(Path::new(".")), |path| File::create_new(path))?;
    let mut writer = BufWriter::with_capacity(WRITE_BUFFER, temporary);
    for piece in pieces {
        writer.write_all(piece.as_bytes())?;
    }
    writer.into_inner()?.persist(path)?;
    Ok(())
}
