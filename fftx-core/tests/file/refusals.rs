//! Files that must be refused, with the cause.

use crate::{VERSION_1, text};
use fastrand::Rng;
use fftx_core::file::{self, MAX_BYTES, PlanName};
use fftx_core::graph::{Graph, MAX_NODES};
use fftx_core::{Error, Result};
use serde_json::{Value, json};
use std::io::Read;

#[track_caller]
fn expect<T>(result: Result<T>, parts: &[&str]) {
    let message = result.err().unwrap_or_else(|| panic!("no error with {parts:?}")).to_string();
    assert!(parts.iter().all(|part| message.contains(part)), "{parts:?} is not in: {message}");
    assert!(message.len() < 2000 && !message.contains(char::is_control), "{message}");
}

#[track_caller]
fn edited(old: &str, new: &str, parts: &[&str]) {
    assert!(VERSION_1.contains(old), "{old}");
    expect(file::parse(VERSION_1.replacen(old, new, 1).as_bytes()), parts);
}

#[test]
fn a_wrong_key_or_word_is_named_with_its_node() {
    edited(r#""precision""#, r#""precison""#, &["unknown field `precison`", "line 5"]);
    edited(r#""id": 1, "op"#, r#""id": 1, "id": 1, "op"#, &["node 1: duplicate field `id`"]);
    edited(r#""half_spectrum""#, r#""half_spectra""#, &["node 10: unknown field `half_spectra`"]);
    edited(r#""dct2""#, r#""dct5""#, &["node", "unknown variant `dct5`"]);
    edited(r#""element": "real", "#, "", &["node 0: missing field `element`"]);
    edited(r#"{"input": "gain"}"#, r#"{"input": "gain", "table": 0}"#, &["node 2"]);
    edited(r#""name""#, &format!("\"\\u001b{}\"", "long".repeat(10_000)), &["unknown field", "line 4"]);
}

#[test]
fn another_format_or_version_is_named_before_its_keys() {
    edited(r#""version": 1"#, r#""version": 2"#, &["has version 2", "reads version 1"]);
    edited(r#""version": 1"#, r#""novelty": [], "version": 2"#, &["has version 2"]);
    edited(r#""version": 1,"#, "", &["missing field `version`"]);
    expect(file::parse(br#"{"a": 1}"#), &["no plan file"]);
    expect(file::parse(b"\x7fELF\xff"), &["no plan file"]);
    expect(file::parse(b"{\"\xff\": 1}"), &["UTF-8"]);
    expect(file::parse(b""), &["EOF"]);
    expect(file::parse(VERSION_1.repeat(2).as_bytes()), &["trailing characters"]);
}

#[test]
fn a_node_that_makes_no_sense_is_named() {
    edited(r#""operands": [0]"#, r#""operands": [1]"#, &["node 1", "before it is made"]);
    edited(r#""id": 1, "op"#, r#""id": 7, "op"#, &["node 1", "id is 7"]);
    edited(r#""hi": [0, 4]"#, r#""hi": [0]"#, &["node 0", "different numbers of axes"]);
    edited(r#""hi": [0, 4]"#, r#""hi": [0, 9223372036854775807]"#, &["node 0", "2^44 points"]);
    edited("[0.25, -1.0]", "[0.25, 1e999]", &["node", "out of range"]);
    edited("[0.25, -1.0]", "[0.25, NaN]", &["node", "expected value"]);
    edited(r#"{"table": 0}"#, r#"{"table": 4}"#, &["node 3", "table 4"]);
    edited(r#"{"table": 0}"#, r#"{"table": 1}"#, &["node 3", "holds 8 real numbers", "take 24"]);
    edited(r#""tables": [1, 2]"#, r#""tables": [1]"#, &["node", "kernel"]);
    edited(r#""name": "real""#, r#""name": "filtered""#, &["output 2", "two outputs"]);
}

#[test]
fn a_bad_table_is_named() {
    let with_table = |table: Value| {
        let mut document: Value = serde_json::from_str(VERSION_1).unwrap();
        document["tables"].as_array_mut().unwrap().push(table);
        file::parse(document.to_string().as_bytes())
    };
    let cases = [
        (1, "AAAAAAAA8H8=", "is inf"),
        (1, "AAAAAAAA+H8=", "is NaN"),
        (1, "AAAAAAAAAA==", "do not hold 1 reals"),
        (1, "AAAAAAAAAAAA", "do not hold 1 reals"),
        (1, "AAAA*AAAAAA=", "not base64"),
        (1 << 40, "AAAAAAAAAAA=", "do not hold"),
        (u64::MAX, "", "do not hold"),
        (1, "AAAAAAAAAAA=", "no node uses it"),
    ];
    for (reals, base64, cause) in cases {
        expect(with_table(json!({"id": 4, "reals": reals, "base64": base64})), &["table 4", cause]);
    }
}

#[test]
fn a_file_past_the_limits_is_refused_without_being_held() {
    let node = r#"{"id": 0, "operation": "zero_embed", "element": "real", "box": {"lo": [0], "hi": [0]}},"#;
    edited(r#""nodes": ["#, &format!(r#""nodes": [{}"#, node.repeat(MAX_NODES)), &["at most 8192 nodes"]);
    edited(r#""lo": ["#, &format!(r#""lo": [{}"#, "0,".repeat(1000)), &["node 0", "at most 4"]);
    edited(r#""lo": ["#, &format!(r#""lo": {}"#, "[".repeat(1_000_000)), &["node 0"]);
    edited("gain", &"x".repeat(257), &["node 2", "1 to 256"]);
    expect(file::read(std::io::repeat(0)), &["no plan file"]);
    let sparse = tempfile::NamedTempFile::new().unwrap();
    sparse.as_file().set_len(MAX_BYTES + 1).unwrap();
    expect(file::load(&sparse), &["at most 16.0 GiB", &sparse.path().to_string_lossy()]);
}

#[test]
fn a_name_that_could_be_a_path_or_code_is_refused() {
    for name in ["", "../up", "/etc/x", "a.b", "a b", "a*/", "a\nb", "a\0", "1st", "_a", "é", &"a".repeat(65)]
    {
        expect(name.parse::<PlanName>(), &["cannot name a plan"]);
        edited(r#""sample""#, &json!(name).to_string(), &["cannot name a plan"]);
    }
}

#[test]
fn a_failure_of_the_stream_is_reported() {
    let (graph, name) = (file::parse(VERSION_1.as_bytes()).unwrap().graph, "a".parse().unwrap());
    assert!(matches!(file::write(&graph, &name, &mut [0; 100][..]), Err(Error::Io(_))));
    expect(file::write(&Graph::default(), &name, Vec::new()), &["no output"]);
    expect(file::read(VERSION_1.as_bytes().take(2000)), &["EOF"]);
    let folder = tempfile::tempdir().unwrap();
    for path in [folder.path().to_owned(), folder.path().join("absent.spl")] {
        assert!(matches!(file::load(path), Err(Error::Io(_))));
    }
}

/// Replaces, drops or repeats something at a random place in `value`.
fn mutate(value: &mut Value, donor: &Value, random: &mut Rng) {
    let pick = |random: &mut Rng, len: usize| random.usize(..len);
    match value {
        Value::Array(items) if !items.is_empty() => {
            let at = pick(random, items.len());
            match random.u8(..12) {
                0 => drop(items.remove(at)),
                1 => items.push(items[at].clone()),
                _ => mutate(&mut items[at], donor, random),
            }
        }
        Value::Object(entries) if !entries.is_empty() => {
            let key = entries.keys().nth(pick(random, entries.len())).unwrap().clone();
            match (random.u8(..12), donor.get(&key)) {
                (0, _) => drop(entries.remove(&key)),
                (1..4, Some(other)) => entries[&key] = other.clone(),
                _ => mutate(&mut entries[&key], donor, random),
            }
        }
        _ => {
            let edges = json!([
                i64::MIN,
                i64::MAX,
                u64::MAX,
                1u64 << 30,
                1u64 << 48,
                0.5,
                null,
                [],
                "",
                "odd",
                "mdct"
            ]);
            *value = if random.bool() { json!(random.i64(-2..8)) } else { edges[pick(random, 11)].clone() };
        }
    }
}

#[test]
fn no_mutation_panics_and_what_loads_is_stable() {
    let (original, mut accepted): (Value, _) = (serde_json::from_str(VERSION_1).unwrap(), 0);
    let nodes = original["nodes"].as_array().unwrap();
    for seed in 0..6000 {
        let (mut random, mut document) = (Rng::with_seed(seed), original.clone());
        let at = random.usize(..nodes.len());
        for _ in 0..random.usize(1..4) {
            let target = if seed % 4 == 0 { &mut document } else { &mut document["nodes"][at] };
            mutate(target, &nodes[random.usize(..nodes.len())], &mut random);
        }
        let mut bytes = if seed % 5 == 0 { VERSION_1.into() } else { document.to_string().into_bytes() };
        if seed % 5 == 0 {
            let [from, to] = [(); 2].map(|()| random.usize(..bytes.len()));
            bytes[to] = if random.bool() { bytes[from] } else { random.u8(..) };
        }
        if let Ok(loaded) = file::parse(&bytes) {
            let saved = text(&loaded.graph);
            assert_eq!(text(&file::parse(saved.as_bytes()).unwrap().graph), saved, "seed {seed}");
            accepted += 1;
        }
    }
    assert!((100..3000).contains(&accepted), "{accepted}");
}
