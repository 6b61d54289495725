//! A conditional mixture whose members differ only in the response's link, as a posterior's draws do.

use super::{Chain, Link, Member, Mixture, Step};
use crate::Error;

impl Mixture {
    /// The response's link in the first chain of each member; none unless the response is numeric.
    pub fn response_links(&self) -> impl Iterator<Item = &Link> {
        let last = self.members().iter().filter_map(|member| member.chains[0].steps().last());
        last.filter_map(Step::number).filter(|link| Some(link.column) == self.response())
    }

    /// The even mixture of the first chain with each of the `links` as its response's.
    ///
    /// # Errors
    ///
    /// If there is no link, or one cannot take that place.
    pub fn with_response_links(
        &self,
        links: impl IntoIterator<Item = Link>,
    ) -> Result<Self, Error> {
        Error::unless(
            self.response_links().next().is_some(),
            "the response must be numbers that vary",
        )?;
        let Member { frame, chains, .. } = &self.members()[0];
        let member = |link: Link| {
            let mut steps = chains[0].steps().to_vec();
            if let Some(Step::Number(own, _)) = steps.last_mut() {
                *own = link;
            }
            Ok(Member { weight: 1.0, frame: 0, chains: vec![Chain::new(1.0, steps)?] })
        };
        let members = links.into_iter().map(member).collect::<Result<_, Error>>()?;
        let frames = vec![self.frames()[*frame].clone()];
        Self::new(self.domains().to_vec(), frames, members, self.response())
    }
}
