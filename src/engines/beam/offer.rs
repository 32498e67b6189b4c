//! The beam's offer. It is the general way to find a tiling, and it cannot count.

use super::finder::Beam;
use crate::engines::{Bidder, FinderOffer, Goal, Price, Tender, Traits};
use crate::error::Result;

pub(crate) struct BeamBidder;

impl Bidder for BeamBidder {
    fn traits(&self) -> Traits {
        Traits::NONE
    }

    fn price(&self, tender: &mut Tender) -> Result<Option<Price>> {
        Ok((tender.query.goal == Goal::Find).then_some(Price::Usual))
    }

    fn finder(&self) -> Option<FinderOffer> {
        Some(FinderOffer {
            is_exhaustive: false,
            start: |task, limits| {
                let beam = Beam::new(&task.instance, task.most_weight, task.seed, &limits.budget)?;
                Ok(Box::new(beam))
            },
        })
    }
}
