//! Each kind of model and column gets its plots.

use polydens::{KnownMoments, Method, Options, Prior, Table};

use crate::cases::{
    bayes, between, charts, dots, fit, line, mixed, noise, of_response, page, quick,
};

#[test]
fn each_kind_of_column_is_shown_in_its_own_way() {
    let rows = mixed(400);
    let html = page(&fit(&rows, &quick()), Some(&rows));
    let panel = |name: &str| between(&html, &format!("<b>{name}</b>"), "</figure>");
    assert!(panel("wild").contains("off the plot") && panel("wild").contains("gaps"));
    assert!(panel("income").contains("log scale"));
    assert!(panel("rain").contains("heap at 0"));
    assert!(panel("stars").contains("<span>5</span>"));
    assert!(panel("day").contains("\n2021\n"));
    assert!(panel("size").contains("<span>small</span>"));
    assert!(panel("fixed").contains("<span>7.5</span><span>100% (rows 100%)"));
    assert_eq!((charts(&html, "columns"), charts(&html, "trust")), (4, 7));
    assert!(charts(&html, "pairs") > 6);
}

#[test]
fn without_data_the_page_holds_no_rows() {
    let rows = line(300, 1.0, 0);
    let model = fit(&rows, &quick());
    let (alone, beside) = (page(&model, None), page(&model, Some(&rows)));
    assert_eq!((dots(&alone), dots(&beside)), (0, 300));
    assert!(alone.contains("holds no rows") && !alone.contains("<table"));
    assert_eq!(
        (charts(&alone, "columns"), charts(&alone, "pairs"), charts(&alone, "trust")),
        (2, 1, 0)
    );
}

#[test]
fn a_response_is_plotted_against_each_covariate_that_varies() {
    let rows = mixed(300);
    for response in ["income", "stars", "size", "day"] {
        let html = page(&fit(&rows, &of_response(response)), Some(&rows));
        assert_eq!((charts(&html, "response"), charts(&html, "trust")), (5, 2), "{response}");
        assert!(between(&html, "<tbody>", "</tr>").contains(&format!("<td>{response}</td>")));
    }
}

#[test]
fn a_series_shows_how_its_order_was_chosen() {
    let rows = line(400, 1.0, 0);
    let moments = Options { method: Some(Method::Moments), ..Options::default() };
    assert_eq!(charts(&page(&fit(&rows, &moments), Some(&rows)), "orders"), 2);

    let signed = Options { signed: true, splits: Some(4), ..moments.clone() };
    let html = page(&fit(&rows, &signed), Some(&rows));
    assert_eq!(charts(&html, "orders"), 4);
    assert!(html.contains("can be negative") && html.contains("<b>Kolmogorov-Smirnov distance"));

    let fixed = Options { order: Some(vec![3]), ..moments };
    assert!(page(&fit(&rows, &fixed), None).contains("The order was given"));
}

#[test]
fn known_moments_have_a_page() {
    let rows = (0..).map(|power| vec![power]).zip(["1", "3/8", "1/6", "1/12"]);
    let moments = KnownMoments::parse(vec!["x".into()], rows).unwrap();
    let bounds = vec![("x".into(), "0:1".parse().unwrap())];
    let model = polydens::fit_moments(&moments, &Options { bounds, ..Options::default() }).unwrap();
    let alone = page(&model, None);
    assert!(alone.contains("<dt>known moments</dt><dd>3</dd>") && !alone.contains("off the plot"));

    let rows = Table::new([("x", vec![0.2, 0.4, 7.0])]).unwrap();
    assert!(page(&model, Some(&rows)).contains("without 1 row at −∞"));
}

#[test]
fn a_posterior_shows_bands_traces_and_terms() {
    let (rows, mut bare) = (line(150, 1.0, 0), bayes("y"));
    bare.bayes.prior = Some(Prior::Unit);
    for options in [bayes("y"), bare] {
        let model = fit(&rows, &options);
        let html = page(&model, Some(&rows));
        assert_eq!((charts(&html, "response"), charts(&html, "posterior")), (1, 5));
        assert_eq!(charts(&page(&model, None), "posterior"), 4);
        let gaps = Table::new([("x", vec![f64::NAN, 0.5]), ("y", vec![0.0, 0.5])]).unwrap();
        assert!(page(&model, Some(&gaps)).contains("<b>empty</b>"));
        assert!(between(&html, "class=\"warning\">", "</p>").contains("not converged"));
        assert!(between(&html, "Term probabilities", "</section>").contains("<span>1.00</span>"));
        assert_eq!(between(&html, "<b>CDF</b>", "</svg>").matches("stroke-width=\"3\"").count(), 2);
    }
}

#[test]
fn any_units_and_any_few_rows_can_be_plotted() {
    for (offset, unit) in [(0.0, 1e-150), (0.0, 1e150), (1e15, 1.0), (-3.0, 0.0)] {
        let x: Vec<f64> = noise(100, 0).iter().map(|x| offset + unit * x).collect();
        let model = fit(&Table::new([("x", x.clone()), ("y", noise(100, 1))]).unwrap(), &quick());
        for cells in [x, vec![offset], vec![f64::NAN; 30], vec![f64::INFINITY, f64::MAX, f64::MIN]]
        {
            let rows = Table::new([("y", noise(cells.len(), 1)), ("x", cells)]).unwrap();
            let html = page(&model, Some(&rows));
            assert_eq!(charts(&html, "columns"), if unit == 0.0 { 1 } else { 2 });
        }
    }
}

#[test]
fn a_wide_table_gets_every_column_and_its_most_dependent_pairs() {
    let mut columns: Vec<_> = (0..30).map(|j| (format!("c{j}"), noise(300, j))).collect();
    columns[27].1 = columns[11].1.iter().zip(&columns[27].1).map(|(x, e)| x + 0.3 * e).collect();
    let html = page(&fit(&Table::new(columns).unwrap(), &quick()), None);
    assert_eq!(charts(&html, "columns"), 30);
    assert!(charts(&html, "pairs") <= 12 && html.contains("from 435 pairs"));
    let first = between(&html, "id=\"pairs\"", "</figure>");
    assert!(first.contains("c11") && first.contains("c27"), "{first}");
}
