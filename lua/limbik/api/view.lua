-- Pages and pictures.

---@param ik limbik
return function(ik)
  function ik.view(subject, options)
    return (require("limbik.view.page").of(subject, options))
  end

  ik.svg = {}

  function ik.svg.pose(subject, options)
    return (require("limbik.view.picture").pose(subject, options))
  end

  function ik.svg.strip(subject, options)
    return (require("limbik.view.picture").strip(subject, options))
  end

  function ik.svg.curves(curves, options)
    return (require("limbik.view.plot").curves(curves, options))
  end
end
