//! A price that the user has given in the settings.

use serde::{Deserialize, Serialize};
use tooltrail_core::usage::{ModelPrices, PricePeriod, Rate, Rates, When};

/// US dollars for a million tokens. A cache's price that is missing is that of `input`, and that of
/// `cache_write_1h` is that of `cache_write`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct OwnPrice {
    /// A model's name, in any case. With a `*` at its end, it is the start of names.
    pub model: String,
    pub input: f64,
    pub output: f64,
    pub cache_read: Option<f64>,
    pub cache_write: Option<f64>,
    pub cache_write_1h: Option<f64>,
}

/// The price that is given for exactly this name, or else for the longest start of it. `name` is in
/// lower case.
pub fn find(prices: &[OwnPrice], name: &str) -> Option<ModelPrices> {
    let has_start = |price: &&OwnPrice| {
        price.model.strip_suffix('*').is_some_and(|start| name.starts_with(&start.to_lowercase()))
    };
    let exact = prices.iter().find(|price| price.model.to_lowercase() == name);
    let price = exact.or(prices.iter().filter(has_start).max_by_key(|price| price.model.len()))?;
    let rates = Rates {
        input: Some(Rate::flat(price.input)),
        cache_read: price.cache_read.map(Rate::flat),
        cache_write: price.cache_write.map(Rate::flat),
        cache_write_1h: price.cache_write_1h.map(Rate::flat),
        output: Some(Rate::flat(price.output)),
        dollars_per_web_search: 0.0,
    };
    Some(ModelPrices {
        periods: vec![PricePeriod { when: When::Always, rates }],
        is_from_user: true,
        ..ModelPrices::default()
    })
}
