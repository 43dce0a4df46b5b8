//! Every word that a surface shows, in each language.

use std::sync::OnceLock;

use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::{FluentArgs, FluentResource, FluentValue};

/// The text of all the files in a language's folder.
macro_rules! source {
    ($folder:literal) => {
        concat!(
            include_str!(concat!($folder, "/summary.ftl")),
            include_str!(concat!($folder, "/tools.ftl")),
            include_str!(concat!($folder, "/session.ftl")),
            include_str!(concat!($folder, "/cards.ftl")),
            include_str!(concat!($folder, "/browser.ftl")),
            include_str!(concat!($folder, "/asks.ftl")),
            include_str!(concat!($folder, "/forms.ftl")),
            include_str!(concat!($folder, "/hosted.ftl")),
            include_str!(concat!($folder, "/way-back.ftl")),
            include_str!(concat!($folder, "/archive.ftl")),
            include_str!(concat!($folder, "/machines.ftl")),
            include_str!(concat!($folder, "/team.ftl")),
            include_str!(concat!($folder, "/status.ftl")),
            include_str!(concat!($folder, "/review.ftl")),
            include_str!(concat!($folder, "/flags.ftl")),
            include_str!(concat!($folder, "/changes.ftl")),
            include_str!(concat!($folder, "/blame.ftl")),
            include_str!(concat!($folder, "/usage.ftl")),
            include_str!(concat!($folder, "/digest.ftl")),
            include_str!(concat!($folder, "/chat.ftl")),
            include_str!(concat!($folder, "/export.ftl")),
            include_str!(concat!($folder, "/legend.ftl")),
            include_str!(concat!($folder, "/surfaces.ftl")),
        )
    };
}

/// A language that summaries and cards are written in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Lang {
    /// English.
    #[default]
    En,
    /// Simplified Chinese.
    Zh,
}

impl Lang {
    /// The language for a locale such as `zh_CN.UTF-8`. It is English for any that has no words.
    pub fn from_locale(locale: &str) -> Self {
        let language = locale.split(['-', '_', '.']).next().unwrap_or_default();
        if language.eq_ignore_ascii_case("zh") { Self::Zh } else { Self::En }
    }
}

/// The messages of one language, from its `.ftl` files.
pub struct Words(FluentBundle<FluentResource>);

impl Words {
    pub fn of(lang: Lang) -> &'static Self {
        static EN: OnceLock<Words> = OnceLock::new();
        static ZH: OnceLock<Words> = OnceLock::new();
        match lang {
            Lang::En => EN.get_or_init(|| Self::load("en", source!("en"))),
            Lang::Zh => ZH.get_or_init(|| Self::load("zh", source!("zh"))),
        }
    }

    fn load(tag: &str, source: &str) -> Self {
        let language: unic_langid::LanguageIdentifier = tag.parse().expect("a valid language tag");
        let mut bundle = FluentBundle::new_concurrent(vec![language]);
        bundle.set_use_isolating(false);
        let resource = FluentResource::try_new(source.to_owned()).expect("valid Fluent");
        bundle.add_resource(resource).expect("no key defined twice");
        Self(bundle)
    }

    /// The text of `message` or `message.attribute`, if this language has it.
    pub fn find(&self, key: &str, args: &[(&str, FluentValue<'_>)]) -> Option<String> {
        let pattern = match key.split_once('.') {
            Some((id, attribute)) => self.0.get_message(id)?.get_attribute(attribute)?.value(),
            None => self.0.get_message(key)?.value()?,
        };
        let args: FluentArgs<'_> = args.iter().cloned().collect();
        Some(self.0.format_pattern(pattern, Some(&args), &mut Vec::new()).into_owned())
    }

    /// A message with its arguments. A key that is missing is a bug, and is shown as it is.
    pub fn with(&self, key: &str, args: &[(&str, FluentValue<'_>)]) -> String {
        let text = self.find(key, args);
        debug_assert!(text.is_some(), "no words for {key}");
        text.unwrap_or_else(|| key.to_owned())
    }

    /// A message that has no arguments.
    pub fn say(&self, key: &str) -> String {
        self.with(key, &[])
    }

    /// A message about one thing, `$x`.
    pub fn named(&self, key: &str, name: &str) -> String {
        self.with(key, &[("x", name.into())])
    }

    /// A message about a number of things, `$n`.
    pub fn counted(&self, key: &str, count: usize) -> String {
        self.with(key, &[("n", count.into())])
    }

    /// The name and the text of each attribute of `message`. The text has `{x}` and the like where
    /// its arguments go, for the page to fill in.
    pub fn templates(&self, message: &str) -> Vec<(&str, String)> {
        let Some(found) = self.0.get_message(message) else { return Vec::new() };
        let placeholders =
            ["x", "y", "m", "s"].map(|name| (name, FluentValue::from(format!("{{{name}}}"))));
        let mut templates = Vec::new();
        for attribute in found.attributes() {
            let name = attribute.id();
            templates.push((name, self.with(&format!("{message}.{name}"), &placeholders)));
        }
        templates
    }

    /// A time that may be long: as [`duration`](Self::duration) up to an hour, and then `3h 12m`.
    pub fn long_duration(&self, millis: u64) -> Option<String> {
        let hours = millis / 3_600_000;
        let minutes = millis / 60_000 % 60;
        if hours == 0 {
            return self.duration(millis);
        }
        Some(self.with("time.hours", &[("x", hours.into()), ("m", minutes.into())]))
    }

    /// `42s`, `2m` or `2m 5s`, rounded down; nothing under a second.
    pub fn duration(&self, millis: u64) -> Option<String> {
        let minutes = millis / 60_000;
        let seconds = millis / 1000 % 60;
        let key = match (minutes, seconds) {
            (0, 0) => return None,
            (0, _) => "time.seconds",
            (_, 0) => "time.minutes",
            _ => "time.both",
        };
        Some(self.with(key, &[("m", minutes.into()), ("s", seconds.into())]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn keys(source: &str) -> Vec<&str> {
        let keys = source.lines().filter(|line| !line.starts_with('#'));
        keys.filter_map(|line| Some(line.split_once(" =")?.0.trim())).collect()
    }

    #[test]
    fn both_languages_have_the_same_keys() {
        assert_eq!(keys(source!("en")), keys(source!("zh")));
    }

    #[test]
    fn durations_round_down() {
        let said =
            [999, 42_900, 120_000, 125_999].map(|millis| Words::of(Lang::En).duration(millis));
        assert_eq!(
            said.each_ref().map(Option::as_deref),
            [None, Some("42s"), Some("2m"), Some("2m 5s")]
        );
    }
}
