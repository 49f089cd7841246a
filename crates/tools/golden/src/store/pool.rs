//! Lets the outlines of an update share their lists, as those that a manifest was read into do.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use crate::explain::{Item, List, Outline};

/// Keeps one copy of each list.
#[derive(Default)]
pub(crate) struct Pool(Mutex<HashMap<u64, Arc<List>>>);

impl Pool {
    pub(crate) fn share(&self, outline: &Outline) -> Outline {
        fn share(lists: &mut HashMap<u64, Arc<List>>, list: &List) -> Arc<List> {
            if let Some(known) = lists.get(&list.id) {
                return known.clone();
            }
            let shared = |item: &Item| {
                if let Item::Call(callee) = item { Item::Call(share(lists, callee)) } else { item.clone() }
            };
            let copy = List { name: list.name.clone(), items: list.items.iter().map(shared).collect(), ..*list };
            lists.entry(list.id).or_insert(Arc::new(copy)).clone()
        }
        let root = share(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner), &outline.root);
        Outline { root, ..outline.clone() }
    }
}
