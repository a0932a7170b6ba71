//! The entries for CSV and iCalendar, as programs save them.
#![allow(clippy::unwrap_used)]

mod support;

use scaling_create::Manifest;
use support::{assert_refused, entries, written};

const SALE: &str = "2027-11-26T08:00 2027-11-26T20:00 =40";

fn calendar(text: &str) -> Result<Manifest, String> {
    written(None, |draft| draft.add_calendar(text, Some(40), "10".parse().unwrap()))
}

/// Each event is given as its properties, with spaces between them.
fn icalendar(events: &[&str]) -> String {
    let events =
        events.iter().map(|it| format!("BEGIN:VEVENT {it} END:VEVENT ").replace(' ', "\r\n"));
    format!("BEGIN:VCALENDAR\r\nVERSION:2.0\r\n{}END:VCALENDAR\r\n", events.collect::<String>())
}

#[test]
fn a_table_reads_the_same_however_it_was_saved() {
    for text in [
        "start,end\n2027-11-26 08:00,2027-11-26 20:00",
        "Sales 2027;;\r\n;;\r\nStart;End;Pods\r\n26.11.2027 08:00;26.11.2027 20:00;4,00\r\n;;\r\n",
        "sep=\t\nname\t value \tend\tstart\nSale\t40\t2027-11-26T19:00:00Z\t2027-11-26T08:00:00",
        "Subject,Start Date,Start Time,End Date,End Time\nSale,11/26/2027,8:00:00 AM,11/26/2027,8:00:00 PM",
        "date,start time,end time\n\"Friday, November 26, 2027\",08:00,20:00",
        "date,start,end\n2027-11-26,08:00,20:00",
        "start,end,time zone\n26-Nov-2027 07:00,2027/11/26 19:00,UTC",
    ] {
        assert_eq!(entries(&calendar(text).unwrap()), [SALE], "{text}");
    }
}

#[test]
fn rows_are_joined_and_those_that_add_nothing_are_left_out() {
    let text = "start,end,value\n2027-05-01,2027-05-02,9\n2027-05-03,2027-05-03,9\n\
                2027-05-02 08:00,2027-05-02 09:00,5\n2027-05-02 10:00,2027-05-02 11:00,1 200\n\
                2020-01-01,2020-01-01,9";
    let manifest = calendar(text).unwrap();
    let expected =
        ["2027-05-01T00:00 2027-05-04T00:00 =9", "2027-05-02T10:00 2027-05-02T11:00 =1200"];
    assert_eq!(entries(&manifest), expected);
    let notes = ["an end without a time includes that whole day", "left out 1 span in the past"];
    assert_eq!(manifest.notes(), notes);
}

#[test]
fn a_bad_row_is_named() {
    for (row, cause) in [
        ("03/04/2027,05/04/2027,1", "\"03/04/2027\" is ambiguous"),
        ("26.11.27,27.11.27,1", "\"26.11.27\" is not a date"),
        ("46352,46353,1", "\"46352\" is not a date"),
        ("2027-02-30,2027-03-01,1", "\"2027-02-30\" is not a date"),
        ("2027-03-28 02:30,2027-03-29,1", "2027-03-28 02:30:00 is skipped"),
        ("2027-05-02,2027-05-01,1", "the end is not after the start"),
        ("2027-05-02,,1", "it has no end"),
        ("2027-05-02,2027-05-02,1.200", "\"1.200\" is ambiguous"),
        ("2027-05-02,2027-05-02,1,200", "it has more cells"),
        ("2027-05-02,2027-05-02,1.2E+03", "\"1.2E+03\" may be rounded"),
        ("2027-05-02,2027-05-02,2.5", "\"2.5\" is not a whole number"),
    ] {
        let text = format!("start,end,value\r\n2027-06-01,2027-06-01,1\r\n\r\n{row}\r\n");
        assert_refused(calendar(&text), &format!("line 4: {cause}"));
    }
    assert_refused(calendar("when,how many\n2027-05-02,3"), "header that names start and end");
}

#[test]
fn an_event_is_read_in_its_own_zone() {
    let outlook = "BEGIN:VTIMEZONE\r\nTZID:Office\r\nBEGIN:STANDARD\r\nDTSTART:16010101T000000\r\n\
                   TZOFFSETFROM:+0300\r\nTZOFFSETTO:+0300\r\nEND:STANDARD\r\nEND:VTIMEZONE\r\nEND:VCALENDAR";
    for event in [
        "DTSTART:20271126T070000Z DTEND:20271126T190000Z",
        "DTSTART:20271126T080000 DURATION:PT12H",
        "DTSTART;TZID=America/New_York:20271126T020000 DTEND;TZID=Asia/Tokyo:20271127T040000",
        "DTSTART;TZID=\"Office\":20271126T100000 DURATION:PT12H",
    ] {
        let text = icalendar(&[event]).replace("END:VCALENDAR", outlook);
        assert_eq!(entries(&calendar(&text).unwrap()), [SALE], "{event}");
    }
}

#[test]
fn a_series_follows_its_exceptions_and_the_clock() {
    let text = icalendar(&[
        "UID:a DTSTART;TZID=Europe/Berlin:20270312T180000 DURATION:PT2H RRULE:FREQ=WEEKLY;COUNT=5 \
         EXDATE:20270319T170000Z",
        "UID:a RECURRENCE-ID:20270326T170000Z DTSTART:20270327T090000Z DTEND:20270327T100000Z",
        "UID:a RECURRENCE-ID:20270402T160000Z DTSTART:20270402T160000Z STATUS:CANCELLED",
        "UID:b DTSTART;VALUE=DATE:20270501 STATUS:CANCELLED",
        "UID:c DTSTART;VALUE=DATE:20270601",
        "UID:c DTSTART;VALUE=DATE:20270603 DTEND;VALUE=DATE:20270605",
    ]);
    let expected = [
        "2027-03-12T18:00 2027-03-12T20:00 =40",
        "2027-03-27T10:00 2027-03-27T11:00 =40",
        "2027-04-09T18:00 2027-04-09T20:00 =40",
        "2027-06-01T00:00 2027-06-02T00:00 =40",
        "2027-06-03T00:00 2027-06-05T00:00 =40",
    ];
    for line_end in ["\r\n", "\r", "  \n"] {
        assert_eq!(entries(&calendar(&text.replace("\r\n", line_end)).unwrap()), expected);
    }
}

#[test]
fn a_weekly_event_without_end_repeats_if_it_is_on_our_clock() {
    let weekly = |zone| {
        let event = format!(
            "DTSTART;TZID={zone}:20260105T090000 DURATION:PT8H RRULE:FREQ=WEEKLY;BYDAY=MO,TH"
        );
        calendar(&icalendar(&[&event])).unwrap()
    };
    assert_eq!(entries(&weekly("Europe/Berlin")), ["[Mon, Thu] 09:00 17:00 =40"]);
    assert_eq!(entries(&weekly("America/New_York")).len(), 105);
    assert!(weekly("America/New_York").yaml("").contains("run out after 2028-01-04"));
}

#[test]
fn a_bad_event_is_named() {
    for (event, cause) in [
        ("DTEND:20271126T190000Z", "has no DTSTART"),
        ("DTSTART:20271126T070000Z", "has no length"),
        ("DTSTART:20271126T070000Z DTEND:20271126T060000Z", "ends before it starts"),
        ("DTSTART:20271326T070000Z DURATION:PT1H", "DTSTART: cannot read"),
        ("DTSTART;TZID=Mars:20271126T070000 DURATION:PT1H", "\"Mars\" is no IANA time zone"),
        ("DTSTART:20271126T070000Z DURATION:PT1H RRULE:FREQ=OFTEN", "RRULE: cannot read"),
        ("DTSTART:20271126T070000Z DURATION:PT1S RRULE:FREQ=SECONDLY", "more than 100000 spans"),
    ] {
        let text = icalendar(&[&format!("SUMMARY:Sale {event}")]);
        assert_refused(calendar(&text), cause);
        assert_refused(calendar(&text), "the event \"Sale\"");
    }
}

#[test]
fn holidays_come_as_a_list_a_table_or_events() {
    let except = |text: &str| {
        written(None, |draft| {
            draft.add_times(None, "2027-12-23", "2027-12-28", 40)?;
            draft.except_calendar(text)
        })
    };
    for text in [
        "# Christmas\n2027-12-25\n\n2027-12-26\n",
        "Holidays\n25.12.2027;Christmas, first day\n26.12.2027;Boxing Day",
        "2027-12-25  # Christmas\n2027-12-26 Boxing Day",
        "name,date\nChristmas,2027-12-25\nBoxing Day,2027-12-26",
        "start,end\n2027-12-25,2027-12-26",
        &icalendar(&["DTSTART;VALUE=DATE:20001225 DTEND;VALUE=DATE:20001227 RRULE:FREQ=YEARLY"]),
    ] {
        let expected =
            ["2027-12-23T00:00 2027-12-25T00:00 =40", "2027-12-27T00:00 2027-12-28T00:00 =40"];
        assert_eq!(entries(&except(text).unwrap()), expected, "{text}");
    }
    assert_refused(except("2027-12-25\n2027-12-32"), "line 2");
    assert_refused(except("2027-12-24,2027-12-26"), "line 1: it has two dates");
    assert_refused(
        except("2027-12-23\n2027-12-24\n2027-12-25\n2027-12-26\n2027-12-27"),
        "takes all",
    );
}
