// Generated from the .proto files by `./dev generate`. Do not edit.
// clang-format off
#pragma once

#include <tautline/v1/command.pb.h>

namespace tautline {

/// What kind of thing a command does, which decides who may send it.
enum class Activity {
    hosting,
    watching,
    talking,
    playing,
    building,
    stepping,
};

/// The part of the server that carries a command out.
enum class Handler {
    room,
    edit,
    session,
    manager,
    copies,
};

/// The `action_case` of each command for Handler::room, so that the compiler checks its switch.
enum class RoomCommand {
    get_state = 3,
    export_scene = 8,
    subscribe = 10,
    let_go = 13,
    grab = 12,
    batch = 19,
    undo = 33,
    redo = 34,
    step = 22,
    set_barrier = 32,
    set_clock = 21,
    reset = 7,
    load = 20,
    save = 30,
    restore = 31,
    rewind = 23,
    start_run = 38,
    set_rules = 24,
    set_values = 42,
    give = 25,
};

/// The `action_case` of each command for Handler::edit, so that the compiler checks its switch.
enum class EditCommand {
    push = 2,
    add = 4,
    set = 15,
    remove = 5,
    cut = 16,
    place = 6,
    set_force = 17,
    set_gravity = 18,
    set_settings = 37,
    move = 35,
    copy = 36,
};

/// The `action_case` of each command for Handler::session, so that the compiler checks its switch.
enum class SessionCommand {
    list_rooms = 9,
    set_profile = 11,
    say = 14,
    kick = 26,
    readmit = 39,
    mute = 40,
    send_to_room = 41,
    get_status = 29,
};

/// The `action_case` of each command for Handler::manager, so that the compiler checks its switch.
enum class ManagerCommand {
    create_room = 27,
    close_room = 28,
};

/// The `action_case` of each command for Handler::copies, so that the compiler checks its switch.
enum class CopiesCommand {
    make_copies = 43,
    step_copies = 44,
    show_copy = 45,
    drop_copies = 46,
};

struct Verb {
    Activity activity;
    Handler handler;
    bool answers_with_state;
    bool has_long_answer;
};

inline Verb verb_of(const v1::Command& command) {
    switch (static_cast<int>(command.action_case())) {  // NOLINTBEGIN(bugprone-branch-clone)
        case 3: return {Activity::watching, Handler::room, true, true};  // get_state
        case 8: return {Activity::watching, Handler::room, false, true};  // export_scene
        case 9: return {Activity::watching, Handler::session, false, true};  // list_rooms
        case 10: return {Activity::watching, Handler::room, false, false};  // subscribe
        case 11: return {Activity::watching, Handler::session, false, false};  // set_profile
        case 13: return {Activity::watching, Handler::room, false, false};  // let_go
        case 14: return {Activity::talking, Handler::session, false, false};  // say
        case 2: return {Activity::playing, Handler::edit, false, false};  // push
        case 12: return {Activity::playing, Handler::room, false, false};  // grab
        case 4: return {Activity::building, Handler::edit, false, false};  // add
        case 15: return {Activity::building, Handler::edit, false, false};  // set
        case 5: return {Activity::building, Handler::edit, false, false};  // remove
        case 16: return {Activity::building, Handler::edit, false, false};  // cut
        case 6: return {Activity::building, Handler::edit, false, false};  // place
        case 17: return {Activity::building, Handler::edit, false, false};  // set_force
        case 18: return {Activity::building, Handler::edit, false, false};  // set_gravity
        case 37: return {Activity::building, Handler::edit, false, false};  // set_settings
        case 35: return {Activity::building, Handler::edit, false, false};  // move
        case 36: return {Activity::building, Handler::edit, false, false};  // copy
        case 19: return {Activity::building, Handler::room, false, false};  // batch
        case 33: return {Activity::building, Handler::room, false, false};  // undo
        case 34: return {Activity::building, Handler::room, false, false};  // redo
        case 22: return {Activity::stepping, Handler::room, true, true};  // step
        case 32: return {Activity::hosting, Handler::room, false, false};  // set_barrier
        case 21: return {Activity::hosting, Handler::room, false, false};  // set_clock
        case 7: return {Activity::hosting, Handler::room, false, false};  // reset
        case 20: return {Activity::hosting, Handler::room, false, false};  // load
        case 30: return {Activity::hosting, Handler::room, false, false};  // save
        case 31: return {Activity::hosting, Handler::room, false, false};  // restore
        case 23: return {Activity::hosting, Handler::room, false, false};  // rewind
        case 38: return {Activity::hosting, Handler::room, false, false};  // start_run
        case 24: return {Activity::hosting, Handler::room, false, false};  // set_rules
        case 42: return {Activity::hosting, Handler::room, false, false};  // set_values
        case 25: return {Activity::hosting, Handler::room, false, false};  // give
        case 26: return {Activity::hosting, Handler::session, false, false};  // kick
        case 39: return {Activity::hosting, Handler::session, false, false};  // readmit
        case 40: return {Activity::hosting, Handler::session, false, false};  // mute
        case 41: return {Activity::hosting, Handler::session, false, false};  // send_to_room
        case 27: return {Activity::hosting, Handler::manager, false, false};  // create_room
        case 28: return {Activity::hosting, Handler::manager, false, false};  // close_room
        case 29: return {Activity::hosting, Handler::session, false, true};  // get_status
        case 43: return {Activity::hosting, Handler::copies, false, true};  // make_copies
        case 44: return {Activity::hosting, Handler::copies, false, true};  // step_copies
        case 45: return {Activity::hosting, Handler::copies, true, true};  // show_copy
        case 46: return {Activity::hosting, Handler::copies, false, false};  // drop_copies
        default: return {Activity::watching, Handler::room, false, false};  // The room says that it is unknown.
    }  // NOLINTEND(bugprone-branch-clone)
}

}  // namespace tautline
