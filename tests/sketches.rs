//! Sketches of the parts of a table add up to a sketch of the whole.

use crate::harness::{Folder, assert_near, pairs};

const SHAPE: &str = "--bounds x=0:1 --bounds y=0:1 --order 4";

/// Sketches `first.json` and `second.json`, of two unequal parts of `whole.csv`.
fn sketched() -> Folder {
    let folder = Folder::new();
    folder.write("whole.csv", pairs(0..3000));
    folder.pipe(&pairs(0..1000), &format!("sketch - {SHAPE} -o first.json"));
    folder.pipe(&pairs(1000..3000), "sketch - --like first.json -o second.json");
    folder
}

fn densities(folder: &Folder, fit: &str) -> Vec<f64> {
    let model = folder.run(fit).stdout;
    folder.pipe(&model, "pdf - whole.csv").numbers("pdf")
}

#[test]
fn merged_sketches_give_the_model_of_one_pass() {
    let folder = sketched();
    folder.run("merge first.json second.json -o merged.json");
    folder.run(&format!("sketch whole.csv {SHAPE} -o whole.json"));
    for (from_parts, from_whole) in [
        ("fit --sketch merged.json", "fit --sketch whole.json"),
        ("fit --sketch first.json --sketch second.json", "fit --sketch whole.json"),
        ("fit --sketch merged.json --signed --order 4", &format!("fit whole.csv --signed {SHAPE}")),
    ] {
        let (found, expected) = (densities(&folder, from_parts), densities(&folder, from_whole));
        assert_eq!(found.len(), 3000);
        found.into_iter().zip(expected).for_each(|(a, b)| assert_near(a, b, 1e-6));
    }
}

#[test]
fn a_running_total_can_replace_one_of_its_parts() {
    let folder = sketched();
    let total = folder.run("merge first.json second.json").stdout;
    folder.run("merge first.json second.json -o first.json");
    assert_eq!(folder.read("first.json"), total);
}

#[test]
fn unlike_sketches_are_refused_with_the_difference() {
    let folder = sketched();
    let merge = "merge first.json other.json";
    folder.run("sketch whole.csv --bounds x=0:2 --bounds y=0:1 --order 4 -o other.json");
    folder.refuses(merge, 1, &["first.json and other.json", "x", "2"]);
    folder.run("sketch penguins.csv --columns body_mass_g -o other.json");
    folder.refuses(merge, 1, &["first.json and other.json", "body_mass_g"]);
}

#[test]
fn like_takes_the_place_of_the_other_options() {
    sketched().refuses("sketch whole.csv --like first.json --order 3", 2, &["--like", "--order"]);
}
