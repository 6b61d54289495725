//! The response against each covariate.

use polydens::Result;

use super::{fan, relation};
use crate::subject::Subject;
use crate::view::{Block, Key};

pub fn blocks(subject: &Subject<'_>) -> Result<Vec<Block>> {
    let covariates = subject.covariates();
    let Some(y) = subject.varying_response().filter(|_| !covariates.is_empty()) else {
        return Ok(Vec::new());
    };
    let panels = super::panels(&covariates, |x| relation::panel(subject, x, y, covariates.len()))?;

    let (name, has_slots, has_data) =
        (subject.name(y), subject.axes[y].has_slots(), subject.data.is_some());
    let (keys, mut reading) = if has_slots {
        let mut keys = vec![Key::new("line", "model")];
        keys.extend(has_data.then(|| Key::new("dot", "share of the rows nearby")));
        (keys, format!("The probability of each {name}, as one covariate moves."))
    } else {
        (fan::keys(subject), format!("The quantiles of {name}, as one covariate moves."))
    };
    let is_held = subject.is_bare() && covariates.len() > 1;
    if is_held {
        reading +=
            " The others are held at their medians, so rows spread more widely than the fan.";
    } else if covariates.len() > 1 {
        reading += " The others move with it, as they do in the model. So this shows association \
            and not effect, and a prediction from all of them is sharper.";
    }
    if has_data && !is_held && !has_slots {
        reading += " All along, about one dot in twenty should lie outside the palest band.";
    }
    Ok(vec![Block { keys, panels, reading, ..Block::default() }])
}
