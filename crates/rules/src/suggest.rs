//! What was probably meant.

use scaling_types::Zone;

/// No name that we know is longer, and comparing costs the product of both lengths.
const MAX_LENGTH: usize = 64;

/// Abbreviations that are a letter away from a zone somewhere else entirely.
const ABBREVIATIONS: [(&[&str], &str); 8] = [
    (&["CEST", "MEZ", "MESZ"], "Europe/Berlin"),
    (&["BST"], "Europe/London"),
    (&["EDT", "ET"], "America/New_York"),
    (&["CDT", "CT"], "America/Chicago"),
    (&["MDT", "MT"], "America/Denver"),
    (&["PST", "PDT", "PT"], "America/Los_Angeles"),
    (&["JST"], "Asia/Tokyo"),
    (&["Z"], "UTC"),
];

/// The candidate that `word` is a misspelling of, or else a part of.
pub(crate) fn nearest<'a>(
    word: &str,
    candidates: impl IntoIterator<Item = &'a str> + Clone,
) -> Option<&'a str> {
    let word = word.trim();
    misspelt(word, word.len() / 3, candidates.clone()).or_else(|| {
        let overlaps = |known: &&str| {
            word.len().min(known.len()) >= 3 && (known.contains(word) || word.contains(known))
        };
        candidates.into_iter().find(overlaps)
    })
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
    let same = |known: &str| known.eq_ignore_ascii_case(&name);
    let city = name.rsplit('/').next().unwrap_or_default();
    let is_word = name.len() > 5 && !name.contains(|c: char| c.is_ascii_digit());
    Zone::names()
        .find(|known| same(known))
        .or_else(|| {
            ABBREVIATIONS.iter().find(|(short, _)| short.iter().any(|it| same(it))).map(|it| it.1)
        })
        .or_else(|| {
            let in_city = |known: &&str| {
                known.rsplit_once('/').is_some_and(|(_, it)| it.eq_ignore_ascii_case(city))
            };
            Zone::names()
                .filter(|_| is_word || city.len() > 3 && city.chars().all(char::is_alphabetic))
                .find(in_city)
        })
        .or_else(|| misspelt(&name, 2, Zone::names().filter(|_| is_word)))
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
        ] {
            assert_eq!(super::zone(written), meant, "{written}");
        }
    }
}
