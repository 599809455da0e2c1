//! The tables of `migrations/`, where each column is explained.

diesel::table! {
    projects (id) {
        id -> Text,
        name -> Text,
        personal -> Bool,
    }
}

diesel::table! {
    users (id) {
        id -> Text,
        name -> Text,
        folded_name -> Text,
        admin -> Bool,
        password_hash -> Nullable<Text>,
        personal_project_id -> Text,
        deactivated_at -> Nullable<BigInt>,
    }
}

diesel::table! {
    identities (issuer, subject) {
        issuer -> Text,
        subject -> Text,
        user_id -> Text,
        label -> Text,
    }
}

diesel::table! {
    memberships (user_id, project_id) {
        user_id -> Text,
        project_id -> Text,
        role -> Text,
    }
}

diesel::table! {
    tokens (id) {
        id -> Text,
        secret_hash -> Text,
        user_id -> Text,
        kind -> Text,
        run_id -> Nullable<Text>,
        name -> Text,
        created_at -> BigInt,
        expires_at -> Nullable<BigInt>,
    }
}

diesel::table! {
    links (secret_hash) {
        secret_hash -> Text,
        kind -> Text,
        user_id -> Nullable<Text>,
        admin -> Bool,
        expires_at -> BigInt,
        created_by -> Nullable<Text>,
        note -> Nullable<Text>,
    }
}

diesel::table! {
    settings (name) {
        name -> Text,
        value -> Text,
    }
}

diesel::table! {
    models (id) {
        id -> Text,
        name -> Text,
        api -> Text,
        url -> Text,
        sealed_key -> Nullable<Binary>,
        context_tokens -> Nullable<BigInt>,
    }
}

diesel::table! {
    receipts (user_id, key) {
        user_id -> Text,
        key -> Text,
        fingerprint -> Text,
        result -> Text,
        created_at -> BigInt,
    }
}

diesel::table! {
    topics (topic) {
        topic -> Text,
        head -> BigInt,
    }
}

diesel::table! {
    events (topic, number) {
        topic -> Text,
        number -> BigInt,
        previous -> BigInt,
        audience -> Nullable<Text>,
        event -> Text,
        created_at -> BigInt,
    }
}

diesel::table! {
    documents (id) {
        number -> BigInt,
        id -> Text,
        scope -> Text,
        name -> Text,
        key -> Text,
        agent_id -> Nullable<Text>,
        in_folder_of -> Nullable<Text>,
        file_grants -> Text,
        board_grants -> Text,
        mcp_grants -> Text,
        agents_must_ask -> Bool,
        version -> Text,
        settled -> BigInt,
        indexed -> Bool,
        created_by -> Text,
        updated_at -> BigInt,
        deleted_at -> Nullable<BigInt>,
    }
}

diesel::table! {
    vacated_paths (key) {
        key -> Text,
    }
}

diesel::table! {
    editors (user_id, document_id) {
        user_id -> Text,
        document_id -> Text,
    }
}

diesel::table! {
    agent_edits (agent_id, document_id) {
        agent_id -> Text,
        document_id -> Text,
    }
}

diesel::table! {
    approvals (id) {
        id -> Text,
        agent_id -> Text,
        home -> Text,
        folder -> Text,
        folder_key -> Text,
        approved_by -> Text,
        created_at -> BigInt,
    }
}

diesel::table! {
    model_aliases (alias) {
        alias -> Text,
        model_id -> Text,
    }
}

diesel::table! {
    summaries (thread_id) {
        thread_id -> Text,
        until -> Text,
        text -> Text,
        input_tokens -> BigInt,
        output_tokens -> BigInt,
    }
}

diesel::table! {
    document_snapshots (document_id) {
        document_id -> Text,
        state -> Binary,
    }
}

diesel::table! {
    document_log (id) {
        id -> BigInt,
        document_id -> Text,
        typed -> Bool,
        updates -> Binary,
    }
}

diesel::table! {
    document_texts (document_id, version) {
        document_id -> Text,
        version -> Text,
        lent_at -> Nullable<BigInt>,
        markdown -> Text,
    }
}

diesel::table! {
    revisions (id) {
        number -> BigInt,
        id -> Text,
        document_id -> Text,
        kind -> Text,
        version -> Text,
        parent -> Nullable<Text>,
        turn_id -> Nullable<Text>,
        contributions -> Text,
        created_at -> BigInt,
    }
}

diesel::table! {
    images (id, document_id) {
        id -> Text,
        document_id -> Text,
        media_type -> Text,
        bytes -> Binary,
    }
}

diesel::table! {
    runs (id) {
        id -> Text,
        project_id -> Text,
        root_thread -> Text,
        title -> Text,
        state -> Text,
        started -> Bool,
        needs_input_count -> Integer,
        failure -> Nullable<Text>,
        visibility -> Text,
        audience -> Text,
        executor -> Text,
        lease_seconds -> Nullable<Integer>,
        unattended -> Bool,
        task_id -> Nullable<Text>,
        pull_request -> Nullable<Text>,
        agent_id -> Nullable<Text>,
        agent_name -> Nullable<Text>,
        created_by -> Text,
        created_at -> BigInt,
        updated_at -> BigInt,
        chat_deleted -> Bool,
        tokens -> BigInt,
    }
}

diesel::table! {
    captures (id) {
        id -> Text,
        project_id -> Text,
        run_id -> Text,
        thread_id -> Text,
        branch -> Nullable<Text>,
        file_count -> Integer,
        saved_at -> Nullable<BigInt>,
    }
}

diesel::table! {
    capture_files (capture_id, path) {
        capture_id -> Text,
        path -> Text,
        file -> Text,
        scope -> Nullable<Text>,
        bytes -> Binary,
    }
}

diesel::table! {
    repositories (id) {
        id -> Text,
        project_id -> Text,
        key -> Text,
        repository -> Text,
        user_id -> Text,
        api_url -> Text,
        sealed_token -> Binary,
        quota -> Text,
        paused_until -> Nullable<BigInt>,
    }
}

diesel::table! {
    repository_syncs (repository_id, kind) {
        repository_id -> Text,
        kind -> Text,
        due_at -> BigInt,
        progress -> Text,
    }
}

diesel::table! {
    records (project_id, kind, key, audience) {
        project_id -> Text,
        kind -> Text,
        key -> Text,
        audience -> Text,
        repository_id -> Nullable<Text>,
        run_id -> Nullable<Text>,
        state -> Text,
        updated_at -> BigInt,
        seen_at -> BigInt,
        words -> Text,
        record -> Text,
    }
}

diesel::table! {
    deals (id) {
        id -> Text,
        project_id -> Text,
        name -> Text,
        playbook_id -> Nullable<Text>,
        stage -> Nullable<Text>,
        contacts -> Text,
        fields -> Text,
        created_at -> BigInt,
        updated_at -> BigInt,
    }
}

diesel::table! {
    activities (id) {
        id -> Text,
        deal_id -> Text,
        kind -> Text,
        title -> Nullable<Text>,
        participants -> Text,
        thread_id -> Text,
        thread_key -> Nullable<Text>,
        external_id -> Nullable<Text>,
        occurred_at -> BigInt,
        added_by -> Text,
        text -> Text,
    }
}

diesel::table! {
    calendars (id) {
        id -> Text,
        project_id -> Text,
        user_id -> Text,
        calendar -> Text,
        time_zone -> Nullable<Text>,
        due_at -> BigInt,
        occurrences -> Text,
        sealed_source -> Binary,
    }
}

diesel::table! {
    meetings (id) {
        id -> Text,
        deal_id -> Text,
        key -> Text,
        starts_at -> BigInt,
        ends_at -> BigInt,
        details -> Text,
    }
}

diesel::table! {
    threads (id) {
        number -> BigInt,
        id -> Text,
        owner_id -> Text,
        title -> Nullable<Text>,
        agent_id -> Nullable<Text>,
        agent_name -> Nullable<Text>,
        document_id -> Nullable<Text>,
        context -> Text,
        used_at -> Nullable<BigInt>,
        deleted -> Bool,
        deal_id -> Nullable<Text>,
        project_id -> Nullable<Text>,
        run_id -> Nullable<Text>,
    }
}

diesel::table! {
    turns (id) {
        number -> BigInt,
        id -> Text,
        thread_id -> Text,
        user_id -> Text,
        confined -> Bool,
        state -> Text,
        failure -> Nullable<Text>,
    }
}

diesel::table! {
    messages (id) {
        number -> BigInt,
        id -> Text,
        thread_id -> Text,
        turn_id -> Text,
        role -> Text,
        text -> Text,
        author_name -> Nullable<Text>,
        input_tokens -> Nullable<BigInt>,
        output_tokens -> Nullable<BigInt>,
        created_at -> BigInt,
    }
}

diesel::table! {
    gates (id) {
        id -> Text,
        project_id -> Text,
        run_id -> Text,
        thread_id -> Text,
        ask -> Text,
        state -> Text,
        state_version -> Integer,
        answer -> Nullable<Text>,
        answered_by -> Nullable<Text>,
        remember -> Text,
        created_at -> BigInt,
        expires_at -> Nullable<BigInt>,
    }
}

diesel::table! {
    dismissals (gate_id, user_id) {
        gate_id -> Text,
        user_id -> Text,
    }
}

diesel::table! {
    deadlines (run_id) {
        run_id -> Text,
        due_at -> BigInt,
        lease_ends_at -> Nullable<BigInt>,
    }
}

diesel::table! {
    troubles (number) {
        number -> BigInt,
        user_id -> Text,
        subject -> Text,
        run_id -> Text,
    }
}

diesel::table! {
    notices (user_id, subject) {
        user_id -> Text,
        subject -> Text,
        id -> Text,
        project_id -> Text,
        about -> Text,
        notification -> Text,
    }
}

diesel::table! {
    webhooks (id) {
        id -> Text,
        user_id -> Text,
        origin -> Text,
        sealed_url -> Binary,
        sealed_secret -> Binary,
        last_call -> Nullable<Text>,
        created_at -> BigInt,
    }
}

diesel::table! {
    deliveries (id) {
        id -> Text,
        webhook_id -> Text,
        notification -> Text,
        attempts -> Integer,
        due_at -> BigInt,
    }
}

diesel::table! {
    tasks (id) {
        id -> Text,
        project_id -> Text,
        parent_id -> Nullable<Text>,
        title -> Text,
        notes -> Text,
        lane -> Text,
        position -> BigInt,
        added_by -> Text,
        run_id -> Nullable<Text>,
        created_at -> BigInt,
        updated_at -> BigInt,
    }
}

diesel::table! {
    tool_calls (id) {
        number -> BigInt,
        id -> Text,
        thread_id -> Text,
        message_id -> Text,
        model_call_id -> Text,
        name -> Text,
        arguments -> Text,
        state -> Text,
        result -> Nullable<Text>,
        gate_id -> Nullable<Text>,
        held -> Nullable<Text>,
        document_id -> Nullable<Text>,
        seen -> Nullable<Text>,
        revision_id -> Nullable<Text>,
        sent_at -> Nullable<BigInt>,
    }
}

diesel::table! {
    mcp_servers (name) {
        name -> Text,
        sealed -> Binary,
    }
}

diesel::table! {
    mcp_allowed_tools (server, tool) {
        server -> Text,
        tool -> Text,
    }
}

diesel::table! {
    mcp_clients (key) {
        key -> Text,
        run_id -> Text,
    }
}

diesel::table! {
    playbooks (document_id) {
        document_id -> Text,
        settings -> Text,
        stages -> Text,
        member_id -> Text,
        project_id -> Nullable<Text>,
    }
}

diesel::table! {
    triggers (id) {
        id -> Text,
        playbook_id -> Text,
        position -> Integer,
        block -> Text,
        due_at -> Nullable<BigInt>,
        watches -> Nullable<Text>,
        hook_digest -> Nullable<Text>,
        sealed_secret -> Nullable<Binary>,
    }
}

diesel::table! {
    conversations (id) {
        id -> Text,
        user_id -> Text,
        project_id -> Text,
        run_id -> Text,
        created_at -> BigInt,
    }
}

diesel::table! {
    priorities (id) {
        id -> Text,
        user_id -> Text,
        position -> Integer,
        revision -> Integer,
        outcome -> Text,
        notes -> Text,
        state -> Text,
        checklist -> Text,
        created_at -> BigInt,
        updated_at -> BigInt,
    }
}

diesel::table! {
    priority_orders (user_id) {
        user_id -> Text,
        revision -> Integer,
    }
}

diesel::table! {
    priority_links (priority_id, id) {
        priority_id -> Text,
        id -> Text,
        project_id -> Text,
        target -> Text,
        target_key -> Text,
        run_id -> Nullable<Text>,
    }
}

diesel::table! {
    trigger_agents (document_id, trigger_id) {
        document_id -> Text,
        trigger_id -> Text,
    }
}

diesel::table! {
    occasions (trigger_id, key) {
        trigger_id -> Text,
        key -> Text,
        created_at -> BigInt,
    }
}

diesel::table! {
    firings (number) {
        number -> BigInt,
        id -> Text,
        trigger_id -> Nullable<Text>,
        agent_id -> Text,
        state -> Text,
        topic -> Nullable<Text>,
        brief -> Text,
        audience -> Nullable<Text>,
        project_id -> Text,
        due_at -> BigInt,
        fired_at -> BigInt,
        started_at -> Nullable<BigInt>,
        run_id -> Nullable<Text>,
        tokens -> BigInt,
        skipped -> Nullable<Text>,
    }
}

diesel::table! {
    child_threads (thread_id) {
        thread_id -> Text,
        parent_id -> Text,
        call_id -> Text,
        agent_id -> Text,
        run_id -> Text,
        called_at -> BigInt,
    }
}

diesel::joinable!(memberships -> projects (project_id));
diesel::joinable!(memberships -> users (user_id));
diesel::joinable!(agent_edits -> documents (document_id));
diesel::joinable!(editors -> documents (document_id));
diesel::joinable!(document_log -> documents (document_id));
diesel::joinable!(gates -> runs (run_id));
diesel::joinable!(conversations -> runs (run_id));
diesel::joinable!(priority_links -> priorities (priority_id));
diesel::joinable!(priority_links -> runs (run_id));
diesel::joinable!(messages -> turns (turn_id));

diesel::allow_tables_to_appear_in_same_query!(memberships, projects, users);
diesel::allow_tables_to_appear_in_same_query!(agent_edits, document_log, documents, editors);
diesel::allow_tables_to_appear_in_same_query!(deals, meetings);
diesel::allow_tables_to_appear_in_same_query!(repositories, repository_syncs);
diesel::allow_tables_to_appear_in_same_query!(dismissals, gates, runs);
diesel::allow_tables_to_appear_in_same_query!(conversations, priority_links, runs);
diesel::allow_tables_to_appear_in_same_query!(memberships, priorities, priority_links);
diesel::allow_tables_to_appear_in_same_query!(messages, tool_calls, turns);
diesel::allow_tables_to_appear_in_same_query!(trigger_agents, triggers);
diesel::allow_tables_to_appear_in_same_query!(child_threads, runs, threads);
