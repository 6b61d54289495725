//! Names and labels stay text, whatever they hold.

use polydens::Table;
use polydens_report::{Options, page_with};

use crate::cases::{AWKWARD, awkward, bayes, fit, of_response, quick};

/// Pages with awkward names in every place that shows one.
pub fn awkward_pages() -> Vec<String> {
    let rows: Table<'_> = awkward(150);
    let titled = Options { title: Some(AWKWARD[0].into()), ..Options::default() };
    let page = |options| page_with(&fit(&rows, &options), Some(&rows), &titled).unwrap();
    [quick(), of_response(AWKWARD[0]), bayes(AWKWARD[1])].map(page).into()
}

#[test]
fn no_name_becomes_markup() {
    const OWN: &str = "!DOCTYPE html head meta link title style body header nav main footer section \
        h1 h2 h3 p div a b i span ul li dl dt dd figure figcaption table thead tbody tr th td \
        svg line polyline polygon circle text";
    for html in awkward_pages() {
        for tag in html.split('<').skip(1) {
            let name = tag.trim_start_matches('/').split([' ', '>']).next().unwrap();
            assert!(OWN.split(' ').any(|own| own == name), "<{tag}");
        }
        assert_eq!(html.matches("<text").count(), html.matches("</text>").count());
        assert!(html.contains("script&#62;document.title") && html.contains("שם (1) مرحبا"));
        assert!(!html.contains("http:") && !html.contains("https:") && !html.contains("src=\""));
    }
}
