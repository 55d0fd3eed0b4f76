//! The tunable numbers of the search, each declared once.
//!
//! Margins are in score units, depths in 64ths of a ply, and surprise in 32nds of a bit.

#[cfg(feature = "cli")]
use std::ops::RangeInclusive;

macro_rules! parameters {
    ($($(#[$doc:meta])* $name:ident = $default:literal in $range:expr;)+) => {
        #[derive(Clone, Debug, PartialEq, Eq)]
        pub struct Parameters {
            $($(#[$doc])* pub $name: i32,)+
        }

        impl Default for Parameters {
            fn default() -> Self {
                Self { $($name: $default,)+ }
            }
        }

        impl Parameters {
            /// The name, value and range of each.
            #[cfg(feature = "cli")]
            pub fn entries(&mut self) -> Vec<(&'static str, &mut i32, RangeInclusive<i32>)> {
                vec![$((stringify!($name), &mut self.$name, $range),)+]
            }
        }
    };
}

parameters! {
    /// Half the width of the first window around the last iteration's score.
    aspiration = 23 in 10..=150;
    /// The most fours that one VCF search tries.
    vcf_budget = 40 in 1..=80;
    /// The prover's nodes for each 64 of the search's.
    prover_share = 6 in 0..=64;
    /// It looks for a win from this score up, and for a refutation of the best move from that down.
    prover_attack_score = 178 in -400..=1200;
    prover_defence_score = -61 in -1200..=400;
    /// How much shallower an upper bound in the table may be than the search that it spares.
    upper_bound_slack = 36 in 0..=128;

    /// The depth that a reply to a three, or to a threatened VCF, costs.
    reply_cost = 10 in 0..=96;
    /// The depth that a four costs, with its block.
    four_cost = 26 in 16..=160;
    /// How much less a node's first move costs for each bit of its surprise, beyond the usual one.
    surprise_relief = 9 in 0..=32;
    usual_surprise = 60 in 0..=128;

    razor_base = 66 in 0..=500;
    razor_per_ply = 155 in 20..=300;
    reverse_futility_base = 55 in 0..=250;
    reverse_futility_per_ply = 55 in 15..=200;
    /// Taken off that margin if the evaluation has risen since our last move.
    reverse_futility_improving = 17 in 0..=120;
    null_move_depth = 328 in 128..=640;
    null_move_margin = 170 in 0..=800;
    futility_base = 36 in -100..=300;
    futility_per_ply = 46 in 20..=300;
    /// The 64ths of each of those margins that are in proportion to the evaluation's swing.
    razor_swing = 48 in 0..=64;
    reverse_futility_swing = 59 in 0..=64;
    null_move_swing = 40 in 0..=64;
    futility_swing = 47 in 0..=64;
    /// The moves searched at depth 0, and those added by the square of the depth, in sixteenths.
    move_count_base = 25 in 16..=200;
    move_count_growth = 11 in 2..=64;
    /// Below this depth, only points that make or stop more than a lone closed three are ranked.
    idle_points_depth = 260 in 0..=640;
    /// How far a move's logit may lie below the policy's best, for the move to be ranked.
    shortlist_base = 150 in 64..=640;
    shortlist_per_ply = 53 in 0..=128;
    /// The greatest surprise of a move that is searched.
    surprise_base = 142 in 60..=400;
    surprise_per_ply = 36 in 4..=80;
    /// Added to that for each usual swing by which the evaluation's rise exceeds the usual one.
    surprise_swing = 11 in 0..=64;
    /// How much more the main line allows, and the root.
    main_line_surprise_allowance = 56 in 0..=128;
    root_surprise_allowance = 77 in 0..=256;

    singular_depth = 560 in 192..=768;
    singular_margin_per_ply = 9 in 2..=40;
    singular_extension = 60 in 0..=128;
    /// Taken off a node whose evaluation has no swing, and in part off one with less than usual.
    calm_reduction = 64 in 0..=128;
    /// Taken off a node of four plies for each swing by which it is above beta, or below.
    surplus_reduction = 11 in 0..=48;
    shortfall_reduction = 15 in 0..=48;
    /// Those two grow with the node's depth, up to this.
    distance_reduction_depth = 544 in 128..=1024;
    /// Taken off a node for each 200 by which either side's lead exceeds the usual one.
    lead_reduction = 13 in 0..=48;
    /// Taken off a node that has no move in the table.
    unknown_node_reduction = 55 in 0..=128;
    /// Taken off a main-line node whose move comes from a much shallower search.
    stale_move_reduction = 26 in 0..=96;
    /// Taken off the later moves once one has raised alpha.
    improved_alpha_reduction = 54 in 0..=128;

    /// Reduction for each doubling of both depth and move count.
    late_reduction = 11 in 0..=48;
    /// Reduction for each bit of surprise, and the surprise that is free.
    surprise_reduction = 29 in 0..=96;
    free_surprise = 57 in 0..=192;
    /// The surprise that is added where the evaluation is one rise below alpha.
    shortfall_surprise = 35 in 0..=96;
    /// The surprise that is added to a four, and to a move of the root.
    four_surprise = 26 in 0..=96;
    root_surprise = 28 in 0..=96;
    /// That which is taken off a three, off all moves where the hash move is a three or a four, and
    /// off those of a node that has left the main line.
    three_relief = 28 in 0..=96;
    attack_relief = 25 in 0..=96;
    former_main_line_relief = 60 in 0..=128;
    cut_node_reduction = 76 in 0..=160;
    main_line_relief = 35 in 0..=160;

    /// The 64ths of the policy's logit that count.
    policy_weight = 73 in 32..=128;
    /// Added to the logit of a move in line with this side's last one, which the policy does not know.
    follow_up_bonus = 27 in 0..=96;
    /// What a full history of each kind, the killer and the counter-move add to a move's logit.
    history_weight = 82 in 0..=160;
    continuation_weight = 60 in 0..=160;
    killer_weight = 32 in 0..=128;
    counter_weight = 39 in 0..=128;
    /// The 256ths of the policy, and of those additions, that each ply of depth takes away.
    policy_fade = 7 in 0..=16;
    history_fade = 10 in 0..=25;
    /// The parts of the evaluation's remembered errors that are corrected, in 64ths.
    correction_weight = 43 in 0..=96;
    move_correction_weight = 48 in 0..=96;
    line_correction_weight = 36 in 0..=96;
    /// How strongly a correction is drawn back to nothing, in eighths of the pull of its error.
    correction_forgetting = 2 in 1..=8;
    /// The 64ths of a correction that are added to both swings.
    correction_swing = 22 in 0..=128;
    /// The 64ths of the rise, and of the fall, that are taken off the evaluation.
    rise_discount = 9 in 0..=32;
    fall_discount = 6 in 0..=32;
    /// The 64ths of what a move seems to have gained that are not believed.
    gain_doubt = 21 in 0..=64;
}
