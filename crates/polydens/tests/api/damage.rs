//! A damaged file is refused. With a matching checksum it may load, as something that can be used.

use polydens::{Error, Model, Options, Result, Sketch, Table, fit_sketch};
use rand::RngExt;
use serde_json::{Value, json};

use crate::cases::{animals, by_moments, quick, rng, sample};

fn text(name: &str) -> String {
    std::fs::read_to_string(sample(name)).unwrap()
}

/// The text of a document, with the checksum that a careless writer would give it.
fn sealed(document: &Value) -> String {
    let text = document.to_string();
    let Some(start) = text.strip_suffix('}').map(|start| format!("{start},")) else { return text };
    format!(r#"{start}"checksum":"{:08x}"}}"#, crc32fast::hash(start.as_bytes()))
}

fn unsealed(text: &str) -> Value {
    let mut document: Value = serde_json::from_str(text).unwrap();
    document.as_object_mut().unwrap().remove("checksum");
    document
}

/// Every document that differs from `value` in one place: a part replaced, dropped or repeated.
fn damaged(value: &Value) -> Vec<Value> {
    let numbers = json!([0, 1, -1, 129, u64::MAX, 0.5, 5e-324, 1e-300, 1e300, -1e308]);
    let mut all = vec![json!(null), json!("size"), json!([]), json!({})];
    let mut with = |change: &dyn Fn(&mut Value)| {
        all.push(value.clone());
        change(all.last_mut().unwrap());
    };
    match value {
        Value::Array(items) => {
            for (k, item) in items.iter().enumerate() {
                with(&|copy| drop(copy.as_array_mut().unwrap().remove(k)));
                with(&|copy| copy.as_array_mut().unwrap().push(item.clone()));
                damaged(item).iter().for_each(|part| with(&|copy| copy[k] = part.clone()));
            }
        }
        Value::Object(fields) => {
            for (key, field) in fields {
                with(&|copy| drop(copy.as_object_mut().unwrap().remove(key)));
                damaged(field).iter().for_each(|part| with(&|copy| copy[key] = part.clone()));
            }
        }
        _ => all.extend_from_slice(numbers.as_array().unwrap()),
    }
    all
}

fn assert_usable(model: &Model, text: &str) {
    let rows = Table::new(model.columns().iter().map(|name| (name, vec![0.4, f64::NAN]))).unwrap();
    let mut values = [model.log_pdf(&rows).unwrap(), model.query().cdf(&rows).unwrap()].concat();
    values.extend(model.sample(2, 0).unwrap().columns().flat_map(|(_, values)| values));
    assert!(!values.iter().any(|value| value.is_nan()), "{values:?} from {text}");
    assert!(model.info().to_string().contains("column"));
}

fn assert_refused_or_usable(name: &str, load: impl Fn(&str) -> Result<Option<Model>>) {
    let whole = text(name);
    let cut = (0..whole.trim_end().len()).step_by(7).map(|end| whole[..end].to_owned());
    let changed = damaged(&unsealed(&whole));
    assert!(load(&sealed(&unsealed(&whole))).is_ok());
    for text in cut.chain(changed.iter().map(sealed)) {
        match load(&text) {
            Ok(model) => model.iter().for_each(|model| assert_usable(model, &text)),
            Err(error) => assert!(matches!(error, Error::Format { .. }), "{error}"),
        }
    }
}

#[test]
fn a_damaged_model_is_refused_or_usable() {
    for name in ["squared.json", "signed.json"] {
        assert_refused_or_usable(name, |text| Model::from_json(text).map(Some));
    }
}

#[test]
fn damaged_draws_are_refused_or_usable() {
    let rows = Table::new([("x", vec![0.4, 0.1]), ("y", vec![0.4, f64::NAN])]).unwrap();
    for name in ["link-draws.json", "series-draws.json"] {
        let (mut document, mut loaded) = (unsealed(&text(name)), 0);
        document["distribution"]["draws"].as_array_mut().unwrap().truncate(2);
        for distribution in damaged(&document["distribution"]) {
            document["distribution"] = distribution;
            if let Ok(model) = Model::from_json(&sealed(&document)) {
                let logs = model.query().per_draw(|draw| draw.log_pdf(&rows)).unwrap();
                assert!(!logs.concat().iter().any(|log| log.is_nan()), "{document}");
                loaded += 1;
            }
        }
        assert!(loaded > 0);
    }
}

#[test]
fn a_damaged_sketch_is_refused_or_usable() {
    for signed in [false, true] {
        let options = Options { signed, ..by_moments() };
        assert_refused_or_usable("sketch.json", |text| {
            Sketch::from_json(text).map(|sketch| fit_sketch(&sketch, &options).ok())
        });
    }
}

#[test]
fn another_format_or_a_newer_version_is_refused_by_name() {
    let refusal = |text: &str| Model::from_json(text).unwrap_err().to_string();
    assert!(refusal(&text("sketch.json")).contains(r#"its format is "polydens-sketch""#));
    let newer = text("signed.json").replace(r#""version":1"#, r#""version":999"#);
    assert!(refusal(&newer).contains("it is version 999"));
}

#[test]
fn damaged_labels_are_refused_or_usable() {
    let whole = unsealed(&polydens::fit(&animals(60, 0), &quick()).unwrap().to_json());
    let mut loaded = 0;
    for columns in damaged(&whole["columns"]) {
        let mut document = whole.clone();
        document["columns"] = columns;
        if let Ok(model) = Model::from_json(&sealed(&document)) {
            let rows = model.sample(3, 0).unwrap();
            assert!(!model.log_pdf(&rows).unwrap().iter().any(|log| log.is_nan()));
            loaded += 1;
        }
    }
    assert!(loaded > 0);
}

#[test]
fn changed_bytes_never_load_as_another_model() {
    let reload = |text: &str| {
        let model = Model::from_json(text).map(|model| model.to_json());
        model.or_else(|_| Sketch::from_json(text).map(|sketch| sketch.to_json())).ok()
    };
    let (mixture, mut rng) = (polydens::fit(&animals(60, 0), &quick()).unwrap().to_json(), rng(0));
    for whole in [mixture, text("squared.json"), text("sketch.json")] {
        let expected = reload(&whole).unwrap();
        let indented = format!("\u{feff}{}", whole.replace("\":", "\" :\r\n\t"));
        assert_eq!(reload(&indented).as_ref(), Some(&expected));
        for _ in 0..1500 {
            let (mut bytes, at) = (whole.clone().into_bytes(), rng.random_range(0..whole.len()));
            match rng.random_range(0..4) {
                0 => bytes[at] ^= 1 << rng.random_range(0..7),
                1 => bytes[at] = rng.random_range(b'0'..=b'9'),
                2 => bytes.insert(at, rng.random_range(b' '..=b'~')),
                _ => drop(bytes.drain(at..whole.len().min(at + rng.random_range(1..20)))),
            }
            let text = String::from_utf8(bytes).unwrap();
            assert!(reload(&text).is_none_or(|loaded| loaded == expected), "{text}");
        }
    }
}
