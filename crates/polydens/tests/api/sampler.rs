//! The sampler of one row at a time.

use polydens::{Model, Query, Sampler, Table};

use crate::cases::{rng, shop_model};
use crate::checks::assert_uniform;

fn rows(sampler: &Sampler, seed: u64) -> Vec<[f64; 3]> {
    let (mut rng, mut rows) = (rng(seed), vec![[0.0; 3]; 2000]);
    rows.iter_mut().for_each(|row| sampler.fill(&mut rng, row).unwrap());
    rows
}

#[test]
fn threads_share_a_sampler_and_each_gets_its_own_generators_rows() {
    fn shareable<T: Send + Sync + 'static>() {}
    shareable::<(Sampler, Model, Query)>();

    let sampler = &shop_model(false).sampler().unwrap();
    let shared = std::thread::scope(|scope| {
        [1, 2].map(|seed| scope.spawn(move || rows(sampler, seed))).map(|job| job.join().unwrap())
    });
    assert_eq!(shared, [rows(sampler, 1), rows(sampler, 2)]);
}

#[test]
fn its_rows_follow_the_model() {
    let model = shop_model(false);
    let (rows, names) = (rows(&model.sampler().unwrap(), 0), model.columns());
    let column = |j: usize| (&names[j], rows.iter().map(|row| row[j]).collect::<Vec<_>>());
    let rows = Table::new((0..3).map(column)).unwrap();
    for j in 0..3 {
        let query = model.query().of([&names[j]]).unwrap().given_columns(&names[j + 1..]).unwrap();
        assert_uniform(query.cdf(&rows).unwrap());
    }
}

#[test]
fn it_does_not_allocate_after_its_first_rows() {
    let (mut rng, mut row) = (rng(0), [0.0; 3]);
    for model in [shop_model(false), shop_model(true)] {
        for query in [model.query(), model.given([("size", 5.0)]).unwrap()] {
            let sampler = query.sampler().unwrap();
            let mut draw =
                |count| (0..count).for_each(|_| sampler.fill(&mut rng, &mut row).unwrap());
            draw(20);
            assert_eq!(allocation_counter::measure(|| draw(2000)).count_total, 0);
        }
    }
}
