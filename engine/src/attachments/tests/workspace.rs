use super::*;

fn place(scratch: &Scratch, file: &Attachment, target: &str, overwrite: bool) -> Result<Placed> {
    let request = PlaceRequest { attachment_id: file.attachment_id.clone(), target_path: target.into(), overwrite };
    scratch.files.place(&request, &scratch.call("s"))
}

#[test]
fn only_a_different_file_needs_overwrite() {
    let scratch = Scratch::new();
    let (old, new) = (scratch.upload("s", "a.txt", "old"), scratch.upload("s", "a.txt", "new"));
    assert_eq!(place(&scratch, &old, "deep/er/", false).unwrap().target_path, "deep/er/a.txt");
    assert!(place(&scratch, &old, "deep/er", false).unwrap().unchanged);
    assert_eq!(code_of(place(&scratch, &new, "deep/er/a.txt", false)), "ALREADY_EXISTS");
    assert_eq!(fs::read(scratch.path("workspace/deep/er/a.txt")).unwrap(), b"old");

    let absolute = scratch.path("workspace/deep/../deep/er/a.txt");
    assert!(place(&scratch, &new, absolute.to_str().unwrap(), true).unwrap().overwritten);
    assert_eq!(fs::read(absolute).unwrap(), b"new");
    assert_eq!(fs::read_dir(scratch.path("workspace/deep/er")).unwrap().count(), 1);
}

#[test]
fn no_path_leads_out_of_the_workspace() {
    let scratch = Scratch::new();
    let file = scratch.upload("s", "a.txt", "text");
    let outside = scratch.path("workspace-too");
    fs::create_dir(&outside).unwrap();
    #[cfg_attr(not(unix), allow(unused_mut))]
    let mut targets = vec!["../workspace-too/a", "new/../../workspace-too/a", "..", outside.to_str().unwrap(), "a\0b"];
    #[cfg(unix)]
    for (link, target, used_as) in
        [("out", "", "out/new/a"), ("dangling", "a", "dangling"), (".sourcebook", "", "x/../out/")]
    {
        std::os::unix::fs::symlink(outside.join(target), scratch.path("workspace").join(link)).unwrap();
        targets.push(used_as);
    }
    for target in targets {
        assert_eq!(code_of(place(&scratch, &file, target, true)), "INVALID_PATH", "{target}");
    }
    let long = scratch.upload("s", "long.txt", "long ".repeat(50));
    scratch.read(&long, AttachmentReadRequest { may_mirror: true, ..Default::default() }).unwrap();
    assert_eq!(fs::read_dir(outside).unwrap().count(), 0);

    let request = PlaceRequest { attachment_id: file.attachment_id, target_path: "a".into(), overwrite: false };
    assert_eq!(code_of(scratch.files.place(&request, &Call::default())), "NO_WORKSPACE");
}

#[test]
fn bytes_that_changed_in_the_store_are_not_placed() {
    let scratch = Scratch::new();
    let file = scratch.upload("s", "a.txt", "right");
    fs::write(scratch.files.objects.path(&file.sha256), "wrong").unwrap();
    assert_eq!(code_of(place(&scratch, &file, "a.txt", false)), "STORE_DAMAGED");
    assert_eq!(fs::read_dir(scratch.path("workspace")).unwrap().count(), 0);
}

#[test]
fn each_long_text_has_its_own_ignored_mirror_which_is_kept_true() {
    let scratch = Scratch::new();
    let mirror = |file: &Attachment, may_mirror| {
        let page = scratch.read(file, AttachmentReadRequest { may_mirror, ..Default::default() }).unwrap();
        page.mirror_path.map(|path| scratch.path("workspace").join(path))
    };
    let texts = ["first ".repeat(50), "other ".repeat(50)];
    let files = texts.each_ref().map(|text| scratch.upload("s", "big.txt", text));
    assert_eq!((mirror(&files[0], false), mirror(&scratch.upload("s", "small.txt", "small"), true)), (None, None));
    fs::write(mirror(&files[0], true).unwrap(), "edited").unwrap();
    assert_eq!(files.map(|file| fs::read_to_string(mirror(&file, true).unwrap()).unwrap()), texts);
    assert_eq!(fs::read(scratch.path("workspace/.sourcebook/attachments/.gitignore")).unwrap(), b"*\n");
}
