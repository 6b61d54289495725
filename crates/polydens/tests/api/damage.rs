//! A damaged file is refused, or else loads as something that can be used. It never panics.

use polydens::{Error, Model, Options, Result, Sketch, Table, fit_sketch};
use serde_json::{Value, json};

use crate::cases::by_moments;
use crate::files::sample;

fn text(name: &str) -> String {
    std::fs::read_to_string(sample(name)).unwrap()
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
    let changed = damaged(&serde_json::from_str(&whole).unwrap());
    for text in cut.chain(changed.iter().map(Value::to_string)) {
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
