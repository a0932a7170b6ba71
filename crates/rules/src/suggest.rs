//! What was probably meant.

use scaling_types::Zone;

/// No name that we know is longer, and comparing costs the product of both lengths.
const MAX_LENGTH: usize = 64;

/// Abbreviations and large cities that name one zone, and are no name of it.
const OTHER_NAMES: [(&[&str], &str); 10] = [
    (&["CEST", "MEZ", "MESZ", "Munich", "Hamburg", "Frankfurt", "Cologne"], "Europe/Berlin"),
    (&["BST"], "Europe/London"),
    (&["EDT", "ET", "Boston"], "America/New_York"),
    (&["CDT", "CT", "Austin", "Dallas", "Houston"], "America/Chicago"),
    (&["MDT", "MT"], "America/Denver"),
    (&["PST", "PDT", "PT", "Seattle", "San_Francisco"], "America/Los_Angeles"),
    (&["JST", "Osaka"], "Asia/Tokyo"),
    (&["Mumbai", "Delhi", "New_Delhi", "Bangalore", "Bengaluru", "Chennai"], "Asia/Kolkata"),
    (&["Beijing", "Shenzhen"], "Asia/Shanghai"),
    (&["Z"], "UTC"),
];

/// The candidate that `word` is a misspelling of, or else the only one that it is a part of.
pub(crate) fn nearest<'a>(
    word: &str,
    candidates: impl IntoIterator<Item = &'a str> + Clone,
) -> Option<&'a str> {
    let word = word.trim();
    misspelt(word, word.len() / 3, candidates.clone()).or_else(|| {
        let overlaps = |known: &&str| {
            word.len().min(known.len()) >= 3 && (known.contains(word) || word.contains(known))
        };
        only(candidates.into_iter().filter(overlaps))
    })
}

/// The field or setting that `name` stands for, and whether that is its one reading.
pub(crate) fn field_named<'a>(
    name: &str,
    known: impl Iterator<Item = &'a str> + Clone,
) -> Option<(&'a str, bool)> {
    if name.len() > MAX_LENGTH {
        return None;
    }
    let within = |edits| misspelt(name, (name.len() / 3).min(edits), known.clone());
    if let Some(meant) = known.clone().find(|it| is_same_word(it, name)).or_else(|| within(1)) {
        return Some((meant, true));
    }
    let own = words(name);
    let has_all_words = |known: &&str| {
        let theirs = words(known);
        !own.is_empty() && own.iter().all(|word| theirs.contains(word))
    };
    let ends_alike = |known: &&str| words(known) == own[own.len().saturating_sub(1)..];
    let by_words =
        || only(known.clone().filter(has_all_words)).or_else(|| known.clone().find(ends_alike));
    Some((within(2).or_else(by_words)?, false))
}

/// Whether two names differ only in case and in what stands between their words.
pub(crate) fn is_same_word(one: &str, other: &str) -> bool {
    fn letters(text: &str) -> impl Iterator<Item = char> {
        text.chars().filter(|c| !"-_ ".contains(*c)).map(|c| c.to_ascii_lowercase())
    }
    letters(one).eq(letters(other))
}

fn words(name: &str) -> Vec<String> {
    let spaced = name.chars().flat_map(|c| c.is_uppercase().then_some(' ').into_iter().chain([c]));
    let spaced = spaced.collect::<String>().to_lowercase();
    spaced.split([' ', '-', '_']).filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}

/// The closest candidate within so many edits, whatever the case.
pub fn misspelt<'a>(
    word: &str,
    edits: usize,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    if word.len() > MAX_LENGTH {
        return None;
    }
    let word = word.to_lowercase();
    let similar = candidates.into_iter().filter(|known| known.len().abs_diff(word.len()) <= edits);
    let distances =
        similar.map(|known| (strsim::osa_distance(&word, &known.to_lowercase()), known));
    distances.filter(|&(distance, _)| distance <= edits).min().map(|(_, known)| known)
}

/// The zone that `name` stands for. A wrong guess would shift a schedule by hours, so few are made.
pub(crate) fn zone(name: &str) -> Option<&'static str> {
    let name = name.trim().replace(' ', "_");
    let city = name.rsplit('/').next().unwrap_or_default();
    let is_city = |known: &str| known.eq_ignore_ascii_case(city);
    let is_word = city.len() > 3 && !name.contains(|c: char| c.is_ascii_digit());
    let in_city = |known: &&str| known.rsplit_once('/').is_some_and(|(_, it)| is_city(it));
    Zone::names()
        .find(|known| known.eq_ignore_ascii_case(&name))
        .or_else(|| Some(OTHER_NAMES.iter().find(|it| it.0.iter().any(|it| is_city(it)))?.1))
        .or_else(|| Zone::names().filter(|_| is_word).find(in_city))
        .or_else(|| only(Zone::names().filter(|known| is_word && is_slip(&name, known))))
}

/// Whether a name is a letter away from a zone's. Two letters lead from Mumbai to Dubai, and one
/// other letter from Dali to Dili, so that counts only in a long name.
fn is_slip(name: &str, zone: &str) -> bool {
    let city = |name: &'_ str| name.rsplit('/').next().unwrap_or_default().to_lowercase();
    let letters = |name| {
        let mut letters = city(name).into_bytes();
        letters.sort_unstable();
        letters
    };
    misspelt(name, 1, [zone]).is_some() && (city(zone).len() > 5 || letters(name) == letters(zone))
}

#[cfg(test)]
mod tests {
    #[test]
    fn suggests_a_zone_only_when_it_is_the_right_place() {
        for (written, meant) in [
            ("utc", Some("UTC")),
            ("Europe/Berlni", Some("Europe/Berlin")),
            ("Europe/London ", Some("Europe/London")),
            ("America/New York", Some("America/New_York")),
            ("Rome", Some("Europe/Rome")),
            ("Europe/Tokyo", Some("Asia/Tokyo")),
            ("PST", Some("America/Los_Angeles")),
            // Etc/GMT+2 is two hours behind UTC, and IST is three different zones.
            ("GMT+2", None),
            ("IST", None),
            ("Asia/Mumbai", Some("Asia/Kolkata")),
            ("Asia/Dali", None),
            ("Europe/Bern", None),
            ("Asia/Pune", None),
        ] {
            assert_eq!(super::zone(written), meant, "{written}");
        }
    }
}
