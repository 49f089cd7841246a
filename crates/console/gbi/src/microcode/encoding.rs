//! The ways of encoding commands. Each is a stack of tables, which several microcodes may share.

use crate::Command;
use crate::table::Table;
use crate::tables::{RdpFrom, f3dex2, f3dex3, fast3d, s2dex};

/// Defines [`Encoding`]. A variant's name also names its stack of tables, as a type.
macro_rules! encodings {
    ($($variant:ident = $tables:ty;)*) => {
        #[derive(Clone, Copy, Debug)]
        pub(super) enum Encoding {
            $($variant,)*
        }

        $(type $variant = $tables;)*

        impl Encoding {
            /// Gives the command's name, if the word is one.
            #[inline(always)]
            pub(super) fn decode(self, word: u64, command: &mut Command) -> Option<&'static str> {
                match self {
                    $(Self::$variant => <$variant>::decode(word, command),)*
                }
            }

            /// The first of the command's words that `accept` takes.
            pub(super) fn encode(self, command: &Command, accept: &impl Fn(u64) -> bool) -> Option<u64> {
                match self {
                    $(Self::$variant => <$variant>::encode(command, accept),)*
                }
            }
        }
    };
}

encodings! {
    F3dex095 = (fast3d::F3dex095Changes, (fast3d::OldChanges, F3dex));
    Fast3d = (fast3d::Base, RdpFrom<0xC0>);
    Fast3dOld = (fast3d::OldChanges, Fast3d);
    F3dex = (fast3d::F3dexChanges, Fast3d);
    F3dex2 = (f3dex2::Base, (f3dex2::RdpNoOp, RdpFrom<0xE4>));
    F3dzex = (f3dex2::F3dzexChanges, F3dex2);
    F3dex3 = (f3dex3::Changes, F3dex2);
    F3dex3BrW = (f3dex2::F3dzexChanges, F3dex3);
    S2dex = (s2dex::Changes, F3dex);
    S2dex2 = (s2dex::Changes2, F3dex2);
}
