//! Saved models and sketches answer as they did, in this release and in later ones.

use polydens::{Column, Model, Options, Sketch, Table, fit_sketch};

use crate::cases::{by_moments, sample, shop_model, shops};
use crate::checks::{answers, assert_close};

#[test]
fn a_saved_model_answers_bit_for_bit() {
    let folder = tempfile::tempdir().unwrap();
    let (path, rows) = (folder.path().join("model.json"), shops(100));
    for model in [shop_model(false), shop_model(true)] {
        model.save(&path).unwrap();
        let loaded = Model::load(&path).unwrap();
        assert!(answers(&loaded, &rows) == answers(&model, &rows));
        assert_eq!((loaded.to_json(), loaded.info()), (model.to_json(), model.info()));
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[test]
fn a_saved_sketch_gives_the_same_model() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("sketch.json");
    let sketch = Sketch::new(&shops(300), &by_moments()).unwrap();
    sketch.save(&path).unwrap();
    let [before, after] = [sketch, Sketch::load(&path).unwrap()]
        .map(|sketch| fit_sketch(&sketch, &by_moments()).unwrap().to_json());
    assert_eq!(before, after);
}

/// The answers were worked from the files alone, with SciPy's polynomials and quadrature.
#[track_caller]
fn assert_recorded(model: &Model, name: &str) {
    let text = std::fs::read_to_string(sample("answers.json")).unwrap();
    let all: serde_json::Value = serde_json::from_str(&text).unwrap();
    let numbers =
        |value: &serde_json::Value| -> Vec<f64> { serde_json::from_value(value.clone()).unwrap() };
    let points = model.columns().iter().map(|column| (column, numbers(&all["points"][column])));
    let points = Table::new(points).unwrap();
    assert_close(&model.log_pdf(&points).unwrap(), &numbers(&all[name]["log_pdf"]), 1e-11);
    assert_close(&model.query().cdf(&points).unwrap(), &numbers(&all[name]["cdf"]), 1e-11);
}

/// The answers were worked from the files and their description alone, with SciPy.
#[test]
fn the_sample_mixtures_give_their_recorded_answers() {
    let text = std::fs::read_to_string(sample("mixture-answers.json")).unwrap();
    let all: serde_json::Value = serde_json::from_str(&text).unwrap();
    let column = |name| {
        let cells: Vec<String> = serde_json::from_value(all["points"][name].clone()).unwrap();
        (name, Column::labels(cells.into_iter().map(Some)))
    };
    let points = Table::new(["room", "day", "hours", "tip", "bill"].map(column)).unwrap();
    for name in ["mixture", "response"] {
        let model = Model::load(sample(&format!("{name}.json"))).unwrap();
        let recorded: Vec<f64> = serde_json::from_value(all[name].clone()).unwrap();
        assert_close(&model.log_pdf(&points).unwrap(), &recorded, 1e-7);
    }
}

/// The answers were worked from the files and their description alone, with SciPy.
#[test]
fn the_sample_posteriors_give_their_recorded_answers() {
    let text = std::fs::read_to_string(sample("draws-answers.json")).unwrap();
    let all: std::collections::HashMap<String, Vec<f64>> = serde_json::from_str(&text).unwrap();
    let points = Table::new(["x", "y"].map(|name| (name, all[name].clone()))).unwrap();
    for name in ["link-draws", "link-draws-freedoms", "series-draws"] {
        let model = Model::load(sample(&format!("{name}.json"))).unwrap();
        assert_close(&model.query().pdf(&points).unwrap(), &all[name], 1e-9);
        assert_eq!(model.draws().unwrap().len(), 8);
    }

    let model = Model::load(sample("series-draws-covariates.json")).unwrap();
    let gaps = Table::new([("x", vec![f64::NAN; 4]), ("y", all["y"].clone())]).unwrap();
    assert_close(&model.query().pdf(&gaps).unwrap(), &all["series-draws-covariates"], 0.01);
}

#[test]
fn the_sample_files_give_their_recorded_answers() {
    for name in ["squared", "signed"] {
        assert_recorded(&Model::load(sample(&format!("{name}.json"))).unwrap(), name);
    }
    let sketch = Sketch::load(sample("sketch.json")).unwrap();
    let signed = Options { signed: true, order: Some(vec![2]), ..by_moments() };
    assert_recorded(&fit_sketch(&sketch, &signed).unwrap(), "sketch");
}
