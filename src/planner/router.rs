//! The one place where the engines' offers are compared, for counts, draws and solutions alike.

use crate::engines::{BIDDERS, Bidder, Price, Route, Setback, Tender, bidder_of, unfit_checkpoint};
use crate::error::{Error, Result};

/// The engines that take a query, from the lowest price up.
pub(super) struct Offers {
    /// The engines that have yet to be asked, last first.
    unasked: Vec<&'static dyn Bidder>,
    /// The engines that asked more than the least price, in the order in which they were asked.
    dearer: Vec<(Price, &'static dyn Bidder)>,
}

impl Offers {
    pub fn of(bidders: impl DoubleEndedIterator<Item = &'static &'static dyn Bidder>) -> Self {
        Self {
            unasked: bidders.rev().copied().collect(),
            dearer: Vec::new(),
        }
    }

    /// Takes the best offer that is left. A price may be dear to find, so no engine is asked while
    /// an earlier one's offer cannot be beaten.
    pub fn take_best(&mut self, tender: &mut Tender) -> Result<Option<&'static dyn Bidder>> {
        while let Some(bidder) = self.unasked.pop() {
            if !bidder.traits().suit(tender.query.region) {
                continue;
            }
            match bidder.price(tender)? {
                Some(Price::Least) => return Ok(Some(bidder)),
                Some(price) => self.dearer.push((price, bidder)),
                None => {}
            }
        }
        let cheapest = (0..self.dearer.len()).min_by_key(|&place| self.dearer[place].0);
        Ok(cheapest.map(|place| self.dearer.remove(place).1))
    }

    /// Gives the route of the best offer that is not withdrawn.
    fn best_route(mut self, tender: &mut Tender) -> Result<Route> {
        loop {
            let best = self.take_best(tender)?;
            if let Some(route) = best.expect("a DP takes any query").route(tender)? {
                return Ok(route);
            }
        }
    }
}

/// Gives the route of the engine that is named, or else that of the best offer.
pub(super) fn choose(mut tender: Tender) -> Result<Route> {
    let named = tender.named;
    if let Some(bidder) = named.and_then(bidder_of)
        && let Some(route) = bidder.route(&mut tender)?
    {
        return Ok(route);
    }
    let others = BIDDERS
        .iter()
        .filter(|it| named.is_none() || it.traits().name != named);
    let route = Offers::of(others).best_route(&mut tender);
    route.or_else(|refusal| route_with_room(refusal, &mut tender))
}

/// Gives the route to try after one that failed, or the error of that one if there is none.
pub(super) fn reroute(mut tender: Tender, mut failed: Route, setback: Setback) -> Result<Route> {
    let engine = Some(failed.method.engine());
    tender.failed = engine;
    tender.has_given_up = matches!(setback, Setback::GaveUp);
    tender.keep_setup_of(failed);
    let route = match setback {
        // The engines before it in the list were asked already, and lost to it.
        Setback::GaveUp => {
            let later = BIDDERS.rsplit(|it| it.traits().name == engine).next();
            Offers::of(later.unwrap_or_default().iter()).best_route(&mut tender)
        }
        Setback::OutOfMemory(refusal) => {
            let leaner = failed.method.make_leaner(&mut tender, refusal);
            leaner.map(|()| failed)
        }
    };
    route.or_else(|refusal| route_with_room(refusal, &mut tender))
}

/// Finds an engine that may have room after a refusal for size, or else passes on the refusal. The
/// general engines are asked first, since a special one that was not chosen at once is slow here.
fn route_with_room(mut refusal: Error, tender: &mut Tender) -> Result<Route> {
    if !refusal.is_for_size() || tender.named.is_some() {
        return Err(refusal);
    }
    let region = tender.query.region;
    for bidder in BIDDERS.iter().rev().filter(|it| it.traits().suit(region)) {
        match bidder.may_have_room(tender) {
            Err(smaller) if smaller.is_for_size() => refusal = smaller,
            has_room => {
                if has_room? && let Some(route) = bidder.route(tender)? {
                    return Ok(route);
                }
            }
        }
    }
    Err(refusal)
}

/// Takes up the route that a checkpoint holds. It gives `None` if another engine is named now.
pub(super) fn resume(mut tender: Tender, mut stored: Route) -> Result<Option<Route>> {
    if tender
        .named
        .is_some_and(|named| named != stored.method.engine())
    {
        return Ok(None);
    }
    tender.keep_setup_of(stored);
    if !stored.method.take_up(&mut tender)? {
        return Err(unfit_checkpoint());
    }
    Ok(Some(stored))
}

/// Whether each length of a strip should be counted on its own, and not all by one scan.
pub(super) fn prefers_lengths_apart(mut tender: Tender) -> Result<bool> {
    for bidder in BIDDERS {
        let has_a_say = tender.named.is_none() || bidder.traits().name == tender.named;
        if has_a_say && bidder.prefers_lengths_apart(&mut tender)? {
            return Ok(true);
        }
    }
    Ok(false)
}
